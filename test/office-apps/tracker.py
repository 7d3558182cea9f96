"""Roundup's classic tracker, in French, made in an empty folder and served on loopback.

    python tracker.py FOLDER PORT PASSWORD
"""

import sys
from socketserver import ThreadingMixIn
from wsgiref.simple_server import WSGIServer, make_server

from roundup.admin import AdminTool
from roundup.cgi.wsgi_handler import RequestDispatcher

home, port, password = sys.argv[1:]
settings = {
    "tracker_web": f"http://127.0.0.1:{port}/",
    "tracker_language": "fr",
    "web_use_browser_language": "no",
    "mail_domain": "example.org",
    "mail_host": "localhost",
    "mail_debug": f"{home}/mail.log",
}
for command in [["install", "classic", "sqlite", ",".join(map("=".join, settings.items()))], ["initialise", password]]:
    sys.argv = ["roundup-admin", "-i", home, *command]
    if AdminTool().main():
        sys.exit(f"roundup-admin {command[0]} failed")


class Server(ThreadingMixIn, WSGIServer):
    daemon_threads = True


make_server("127.0.0.1", int(port), RequestDispatcher(home), Server).serve_forever()
