"""Writes PDFs with ReportLab. Standard input is JSON: {file: {pages, password}}, and a page is a list of things to draw."""

import json
import sys

from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfgen.canvas import Canvas

# Not embedded: the file only names the font and its standard encoding, as many Chinese invoices do.
pdfmetrics.registerFont(UnicodeCIDFont("STSong-Light"))
HEIGHT = 842

for file, document in json.load(sys.stdin).items():
    canvas = Canvas(file, encrypt=document.get("password"))
    for page in document["pages"]:
        canvas.rect(20, 20, 555, 800)
        for x, y, text, *style in page:
            is_chinese = any(ord(letter) > 0x2E00 for letter in text)
            canvas.setFont("STSong-Light" if is_chinese else "Helvetica-Bold" if "bold" in style else "Helvetica", 10)
            if "field" in style:
                canvas.acroForm.textfield(name=f"f{x}_{y}", value=text, x=x, y=HEIGHT - y - 5, height=18, fontSize=10)
            elif "right" in style:
                canvas.drawRightString(x, HEIGHT - y, text)
            else:
                canvas.drawString(x, HEIGHT - y, text)
        canvas.showPage()
    canvas.save()
