version: 1
url: http://127.0.0.1:8000/dashboard/catalogue/?upc={{upc}}
key: upc
signed_out: { url_contains: /login }
setup:
  - navigate: /dashboard/login/
  - fill: { Benutzername: clerk@example.org, Passwort: { secret: PASSWORD } }
  - click: { role: button, name: Anmelden }
steps:
  - click: { column: Titel, within: { UPC: '{{upc}}' } }
  - click: Bestand und Preise
  - fill: [{ name: Preis, nth: first, value: '{{price}}' }]
  - { click: Sichern, commit: true }
  - expect: { text: aktualisiert }
check:
  url: /dashboard/catalogue/
  find: { UPC: '{{upc}}' }
  open: true
