"""Searches a site: python example.py URL WORDS"""

import sys

from sidehand import Sidehand, SidehandError

url, words = sys.argv[1:]

with Sidehand.start("--headless") as sidehand:
    sidehand.browser_prepare(url=url)
    try:
        typed = sidehand.browser_type(find="Search", text=words, submit=True, expect=[{"text": "Results"}])
    except SidehandError as error:
        sys.exit(f"{error.status} {error.code}: {error}")
    print(typed["effect"])
    print(sidehand.browser_read(format="text")["text"])
