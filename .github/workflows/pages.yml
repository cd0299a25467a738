name: Update and publish the book

on:
  push:
    branches: [main]
  schedule:
    - cron: "17 11 * * *" # early morning in the United States
  workflow_dispatch:

permissions:
  contents: read

concurrency: pages

jobs:
  build:
    runs-on: ubuntu-latest
    permissions:
      contents: write
      pages: read
    steps:
      - uses: actions/checkout@v6
        with:
          ref: main
      - uses: mamba-org/setup-micromamba@v3
      - run: make update
        if: github.event_name != 'push'
      - id: pages
        uses: actions/configure-pages@v6
      - name: Give the book its address
        env:
          ADDRESS: ${{ steps.pages.outputs.base_url }}
        run: |
          printf 'book:\n  site-url: "%s"\n' "$ADDRESS" > _quarto.yml.local
      - run: make book
      # Only once the book has built. This push starts no other workflow, so this one deploys.
      - name: Commit the update
        if: github.event_name != 'push'
        run: |
          git config user.name "github-actions[bot]"
          git config user.email "41898282+github-actions[bot]@users.noreply.github.com"
          git add data/[0-9]*/
          git diff --cached --quiet || { git commit -m "Update the forecast to $(date +%F)" && git push; }
      - uses: actions/upload-pages-artifact@v5
        with:
          path: _book

  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
