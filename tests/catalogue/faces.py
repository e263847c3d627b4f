"""Reads what a card says from its HTML."""

import cssselect2
import tinyhtml5


class Face:
    def __init__(self, html):
        self.root = cssselect2.ElementWrapper.from_html_root(tinyhtml5.parse(html))

    def texts(self, selector):
        return [words(element) for element in self.root.query_all(selector)]

    def attributes(self, selector, name):
        return [element.etree_element.get(name) for element in self.root.query_all(selector)]


def words(element):
    return " ".join(" ".join(element.etree_element.itertext()).split())
