# An awkward little desktop program. No label is tied to its field, the date is parsed only as the focus leaves it, and
# the form and the message stay after a save. Each record is a line of the file that the argument names.
import json
import os
import sys

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import GLib, Gtk

window = Gtk.Window(title=f"Ledger {os.path.basename(sys.argv[1])}", default_width=500)
window.connect("destroy", Gtk.main_quit)
name, day, note = Gtk.Entry(), Gtk.Entry(text="2000-01-01"), Gtk.Entry()
amount = Gtk.SpinButton.new_with_range(0, 9_999_999, 0.01)
paid, kind, terms = Gtk.CheckButton(), Gtk.ComboBoxText(), Gtk.Box()
for option in ("Goods", "Name", "Services"):
    kind.append_text(option)
kind.set_active(1)
cash = Gtk.RadioButton(label="Cash")
terms.add(cash)
terms.add(Gtk.RadioButton(label="Credit", group=cash))
status, count, scratch = Gtk.Label(label="Ready"), Gtk.Label(label="0"), Gtk.TextView(height_request=40)

grid = Gtk.Grid(column_spacing=8, row_spacing=4)
rows = {"Name:": name, "Day": day, "Amount": amount, "Kind": kind, "Terms": terms, "Paid": paid, "Note": note}
for top, (label, field) in enumerate({**rows, "Scratch": scratch, "Records": count}.items()):
    grid.attach(Gtk.Label(label=label), 0, top, 1, 1)
    grid.attach(field, 1, top, 1, 1)

store = Gtk.ListStore(str, str)
for number in range(1, 121):
    store.append([f"Old {number}", f"{number}.00"])
table = Gtk.TreeView(model=store)
for index, header in enumerate(("Customer", "Sum")):
    table.append_column(Gtk.TreeViewColumn(header, Gtk.CellRendererText(), text=index))

parsed = {"day": day.get_text()}
day.connect("focus-out-event", lambda *_: parsed.update(day=day.get_text()))
note.connect("changed", lambda _: note.get_text() == "resets" and amount.set_value(0))


def save(*_):
    who = name.get_text()
    if who == "Rejected":
        dialog = Gtk.MessageDialog(transient_for=window, modal=True, buttons=Gtk.ButtonsType.OK, text="Credit is blocked")
        dialog.connect("response", lambda *_: dialog.destroy())
        return dialog.show()
    if who == "Dropped":
        return
    if who == "Negated":
        return status.set_text("Could not be Saved")
    record = {"name": who, **parsed, "amount": amount.get_value(), "kind": kind.get_active_text()}
    text = scratch.get_buffer().props.text
    record.update(paid=paid.get_active(), cash=cash.get_active(), note=note.get_text(), scratch=text)
    with open(sys.argv[1], "a", encoding="utf8") as file:
        print(json.dumps(record), file=file)
    if who == "Crash":
        os._exit(1)
    store.append([who, f"{amount.get_value():.2f}"])
    count.set_text(str(int(count.get_text()) + 1))
    GLib.timeout_add(50, status.set_text, "Saved")


button, item, menu, bar = Gtk.Button(label="Save"), Gtk.MenuItem(label="Save…"), Gtk.Menu(), Gtk.MenuBar()
for control, signal in ((button, "clicked"), (item, "activate"), (name, "activate")):
    control.connect(signal, save)
menu.add(item)
bar.add(Gtk.MenuItem(label="File", submenu=menu))
box = Gtk.Box(orientation=Gtk.Orientation.VERTICAL, spacing=4)
for part in (bar, grid, button, Gtk.ScrolledWindow(child=table, height_request=100), status):
    box.add(part)
window.add(box)
window.show_all()
Gtk.main()
