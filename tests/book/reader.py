"""What the browser tests do on many pages."""

PHONE = {"width": 375, "height": 700}


def tool(page, name):
    """Opens a page, and gives its tool's search box."""
    page.goto(f"chapters/{name}")
    page.wait_for_selector(".tool.ready")
    return page.locator(".tool [name=q]")


def opened(page):
    return page.locator(".entry h2")
