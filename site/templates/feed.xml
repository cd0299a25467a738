<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom" xml:lang="en-GB">
  <id>{{ id }}</id>
  <title>Ballot Book</title>
  <subtitle>Each update to a forecast of US elections</subtitle>
  <author><name>Ballot Book</name></author>
  <updated>{{ updated }}</updated>
  <link rel="self" href="{{ site or '../' }}generated/feed.xml"/>
  <link href="{{ site or '../' }}index.html"/>
  {%- for entry in entries %}
  <entry>
    <id>{{ entry.id }}</id>
    <title>{{ entry.title }}</title>
    <updated>{{ entry.updated }}</updated>
    <link href="{{ site or '../' }}chapters/record.html#updates"/>
    <content type="text">{{ entry.text }}</content>
  </entry>
  {%- endfor %}
</feed>
