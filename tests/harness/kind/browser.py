"""Headless Chromium, signed in through `kubeyarn ui`."""

import contextlib
import signal
import subprocess

from playwright.sync_api import sync_playwright

from tests.harness.checkout import ROOT, tool

SCREENSHOTS = ROOT / "build/screenshots"
DESK, PHONE = {"width": 1280, "height": 800}, {"width": 360, "height": 740}
_TOO_WIDE = """html => [html, ...html.querySelectorAll(".card, .from-end")]
    .filter(each => each.scrollWidth > each.clientWidth + 1).map(each => each.outerHTML.slice(0, 200))"""


@contextlib.contextmanager
def chromium(folder):
    """It runs where the cluster's tools do, so that its loopback is theirs."""
    launcher = folder / "chromium"
    launcher.write_text(f'#!/bin/sh\nexec "{ROOT}/e2e/cluster" exec "{tool("chromium")}" "$@"\n')
    launcher.chmod(0o755)
    with sync_playwright() as playwright:
        flags = ["--disable-gpu", "--disable-quic", "--no-proxy-server"]
        with contextlib.closing(playwright.chromium.launch(executable_path=launcher, args=flags)) as browser:
            yield browser


@contextlib.contextmanager
def signed_in(browser, *flags):
    command = [ROOT / "e2e/cluster", "exec", "kubeyarn", "ui", "--no-browser", *flags]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as ui:
        try:
            with contextlib.closing(browser.new_context(viewport=DESK)) as context:
                (page := context.new_page()).goto(ui.stdout.readline().strip())
                yield page
        finally:
            ui.send_signal(signal.SIGINT)


def photograph(page, name):
    """Takes screenshots at a desktop's size and a phone's. In neither may anything run off the side."""
    for suffix, size in (("-phone", PHONE), ("", DESK)):
        page.set_viewport_size(size)
        page.screenshot(path=SCREENSHOTS / f"{name}{suffix}.png", full_page=True)
        assert page.locator("html").evaluate(_TOO_WIDE) == [], name + suffix
