"""What the browser tests do on the page, and the statements that they give it."""

import io
import threading
from contextlib import contextmanager

from playwright.sync_api import expect

from heapbase.web.server import PageServer

PHONE, LAPTOP = {"width": 390, "height": 740}, {"width": 1024, "height": 768}

STATEMENT = """Два игрока, Петя и Ваня, играют в следующую игру. Игроки ходят по очереди, первый ход делает Петя.
За один ход игрок может добавить в кучу один камень или увеличить количество камней в куче в два раза.
Игра завершается в тот момент, когда количество камней в куче становится не менее 29.
Победителем считается игрок, сделавший последний ход. В начальный момент в куче было S камней, 1 ≤ S ≤ 28.
Задание 19. Найдите наименьшее значение S, при котором Ваня выигрывает своим первым ходом при любой игре Пети.
Задание 20. Найдите два значения S, при которых Петя не может выиграть за один ход, но может выиграть своим вторым \
ходом независимо от того, как будет ходить Ваня.
Задание 21. Найдите минимальное значение S, при котором у Вани есть выигрышная стратегия, позволяющая ему выиграть \
первым или вторым ходом при любой игре Пети, но нет стратегии, которая позволит ему \
гарантированно выиграть первым ходом."""
KEY = ["14", "7 13", "12"]
MOVES = "добавить в кучу один камень или увеличить количество камней в куче в два раза"
NO_MOVES = STATEMENT.replace(MOVES, "жонглировать")
NO_ROUNDING = (
    STATEMENT.replace(MOVES, "убрать из кучи один камень или уменьшить количество камней в куче в три раза")
    .replace("не менее 29", "не более 10")
    .replace("1 ≤ S ≤ 28", "S ≥ 11")
    .replace("два значения", "два наименьших значения")
)


@contextmanager
def serving(store, port):
    """The address of the real server, on a loopback port."""
    server = PageServer(store, port)
    thread = threading.Thread(target=server.run)
    thread.start()
    try:
        yield server.url
    finally:
        server.stop()
        thread.join()


class Visitor:
    def __init__(self, page):
        self.page = page

    def press(self, name):
        self.page.get_by_role("button", name=name).filter(visible=True).first.click()

    def open_tab(self, name):
        self.page.locator("nav").get_by_text(name).click()

    def unfold(self, summary):
        self.page.locator("summary", has_text=summary).filter(visible=True).first.click()

    def paste(self, text):
        self.page.fill("#way-text textarea", text)
        self.press("Решить")

    def take_example(self, name):
        self.page.check("[name=way][value=demo]")
        if name.startswith("kp-"):
            self.page.select_option("#collection select", name)
            self.press("Открыть")
        else:
            self.page.click(f"#way-demo [data-demo={name}]")
        expect(self.page.locator(".answer").first).to_be_visible()

    def set_fields(self, form, values):
        for name, value in values.items():
            field = self.page.locator(f"{form} [name='{name}']")
            if field.evaluate("field => field.tagName") == "SELECT":
                field.select_option(value)
            else:
                field.fill(value)

    def solve_form(self, values):
        self.page.check("[name=way][value=form]")
        self.set_fields("#way-form", values)
        self.press("Решить")

    def choose_file(self, field, name, data):
        self.page.set_input_files(field, {"name": name, "mimeType": "application/octet-stream", "buffer": data})

    def saved(self, text):
        with self.page.expect_download() as download:
            self.page.get_by_text(text, exact=True).filter(visible=True).click()
        return io.BytesIO(download.value.path().read_bytes())

    def sees(self, selector, text):
        """A list is the whole text of each element, and a string a part of the one element's."""
        if isinstance(text, list):
            expect(self.page.locator(selector)).to_have_text(text)
        else:
            expect(self.page.locator(selector)).to_contain_text(text)

    def sees_answers(self, values, status="точно"):
        self.sees(".answer .value", values)
        self.sees(".answer .status", [status] * len(values))
