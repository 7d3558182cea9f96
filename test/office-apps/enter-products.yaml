version: 1
url: http://127.0.0.1:8000/dashboard/catalogue/products/create/werkzeug/
key: upc
signed_out: { url_contains: /login }
setup:
  - fill: { Benutzername: clerk@example.org, Passwort: { secret: PASSWORD } }
  - click: { role: button, name: Anmelden }
steps:
  - fill: { Titel: '{{title}}', UPC: '{{upc}}' }
  - click: { role: link, name: Kategorie }
  - fill: [{ role: combobox, name: Kategorie, value: Garten }]
  - click: Bestand und Preise
  - lines:
      { Partner: Großhandel Süd, Artikelpositionen (SKU): '{{upc}}', Anzahl verfügbar: '{{stock}}', Preis: '{{price}}' }
  - { click: Sichern, commit: true }
  - expect: { text: erstellt }
check:
  url: /dashboard/catalogue/?upc={{upc}}
  find: { UPC: '{{upc}}' }
  open: true
  skip_existing: true
