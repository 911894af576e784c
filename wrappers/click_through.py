"""Use the forms of a running Galaxy as a newcomer would: `click_through.py URL FOLDER_FOR_PICTURES`."""

import json
import re
import shutil
import sys
import time
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

DATA = Path(__file__).parent / "test-data"
PATIENCE = 600  # seconds


class Galaxy:
    def __init__(self, page, url, pictures):
        self.page, self.url, self.pictures = page, url, pictures
        page.route(lambda address: not address.startswith(url), lambda route: route.abort())
        page.goto(url)
        self.history = self.get("/history/create_new_current")["id"]

    def get(self, path):
        return self.page.request.get(self.url + path).json()

    def upload(self, *files):
        elements = [{"src": "files", "name": file, "ext": "auto"} for file in files]
        targets = [{"destination": {"type": "hdas"}, "elements": elements}]
        fields = {"history_id": self.history, "targets": json.dumps(targets)}
        for number, file in enumerate(files):
            content = {"name": file, "mimeType": "text/plain", "buffer": (DATA / file).read_bytes()}
            fields[f"files_{number}|file_data"] = content
        assert self.page.request.post(f"{self.url}/api/tools/fetch", multipart=fields).ok

    def results(self):
        """The history's datasets, newest first, once all jobs have ended."""
        deadline = time.monotonic() + PATIENCE
        while time.monotonic() < deadline:
            listed = self.get(f"/api/histories/{self.history}/contents?v=dev&view=detailed&order=hid-dsc")
            datasets = [item for item in listed if item["type"] == "file" and item["visible"]]
            if all(item["state"] in ("ok", "error") for item in datasets):
                return datasets
            time.sleep(2)
        raise TimeoutError("A job did not end.")

    def open_form(self, tool):
        self.page.goto(f"{self.url}/?tool_id=pathsieve_{tool}")
        expect(self.page.locator("#execute").first).to_be_enabled()
        expect(self.page.locator("#center")).not_to_contain_text(re.compile(r"\(--[a-z]"))

    def field(self, name):
        return self.page.locator(f'[id="form-element-{name}"]')

    def choose(self, name, text):
        self.field(name).locator(".multiselect").first.click()
        self.field(name).locator(".multiselect__option", has_text=text).first.click()
        self.page.keyboard.press("Escape")
        self.page.wait_for_timeout(1500)  # the form is built again after each change

    def run(self, picture):
        self.photograph(picture)
        with self.page.expect_response(
            lambda reply: reply.request.method == "POST" and re.search(r"/api/(tools|jobs)$", reply.url)
        ):
            self.page.locator("#execute").first.click()
        self.page.wait_for_timeout(3000)
        return self.results()

    def view(self, dataset, picture):
        self.page.goto(f"{self.url}/datasets/{dataset['id']}/preview")
        self.page.locator(f'.content-item[data-hid="{dataset["hid"]}"] .content-title').click()
        self.page.wait_for_timeout(3000)
        self.photograph(picture)

    def photograph(self, name):
        self.page.screenshot(path=self.pictures / f"{name}.png")

    def content(self, dataset):
        return self.page.request.get(f"{self.url}/api/datasets/{dataset['id']}/display").text()


def named(datasets, start):
    return next(dataset for dataset in datasets if dataset["name"].startswith(start))


def analyse(galaxy, field, column):
    galaxy.open_form("analyse")
    galaxy.choose("expression", ": expression")
    galaxy.choose("clinical", ": clinical")
    galaxy.choose(f"columns|{field}", column)
    return galaxy.run(f"analyse-{column}")


def click_through(galaxy):
    galaxy.upload("expression.tsv.gz", "other_expression.tsv.gz", "clinical.tsv")
    galaxy.results()

    mistake = analyse(galaxy, "time", "age")[0]
    galaxy.view(mistake, "mistake")
    print(mistake["misc_info"])
    assert mistake["state"] == "error"
    assert '"Event column"' in mistake["misc_info"]
    assert "--" not in mistake["misc_info"]

    results = analyse(galaxy, "outcome", "tissue")
    print(results[0]["misc_info"])
    assert results[0]["name"].startswith("Report (web page)")
    assert results[0]["misc_info"].splitlines()[1].startswith("Next: Open the report")
    galaxy.view(results[0], "report")
    galaxy.view(named(results, "Metrics"), "metrics")
    galaxy.view(named(results, "Pathways"), "pathways")
    assert not re.search(r"\d{9}", galaxy.content(named(results, "Metrics")))

    galaxy.open_form("import")
    galaxy.choose("expression", "other_expression")
    galaxy.run("import")

    # The newest dataset is no model, and the form runs as it opens.
    galaxy.open_form("predict")
    expect(galaxy.field("model")).to_contain_text("Fitted model from")
    table = galaxy.run("predict")[0]
    galaxy.view(table, "predictions")
    assert (table["state"], table["name"][:20]) == ("ok", "Table of predictions")
    assert "\ttumor\t" in galaxy.content(table)
    assert galaxy.content(table).count("fit-model") <= 1


if __name__ == "__main__":
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update"]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet)
        page = browser.new_page(viewport={"width": 1400, "height": 1100})
        page.set_default_timeout(60_000)
        galaxy = Galaxy(page, sys.argv[1], Path(sys.argv[2]))
        try:
            click_through(galaxy)
        finally:
            galaxy.photograph("last")
    print("The forms work in a browser.")
