# Each order of an Oscar shop gets an issue in a Roundup tracker, and a note with that issue's number.
version: 1
url: http://127.0.0.1:8000/dashboard/orders/
rows: { table: Bestellnummer, pages: all }
key: Bestellnummer
setup:
  - fill: { Benutzername: clerk@example.org, Passwort: { secret: SHOP_PASSWORD } }
  - click: { role: button, name: Anmelden }
sites:
  tracker:
    url: http://127.0.0.1:8080/issue?@template=item
    setup:
      - navigate: /
      - fill: { Se connecter: admin, __login_password: { secret: TRACKER_PASSWORD } }
      - click: { role: button, name: Se connecter }
    check:
      url: /issue?@columns=id,title
      find: { Titre: 'Commande {{Bestellnummer}} de {{email}}' }
      compare: { ID: '{{issue}}' }
steps:
  - click: { name: Ansehen, within: '{{Bestellnummer}}' }
  - read: { from: E-Mail-Adresse, as: email }
  - site: tracker
  - fill: { Titre: 'Commande {{Bestellnummer}} de {{email}}', Priorité: feature }
  - { click: { name_contains: Soumettre }, commit: true }
  - expect: { text_is: issue * créé }
  - read: { text: issue * créé, as: issue }
  - site: main
  - click: { name: Ansehen, within: '{{Bestellnummer}}' }
  - click: Hinweise
  - fill: { Nachricht: 'Ticket {{issue}}' }
  - { click: Anmerkung speichern, commit: true }
  - expect: { text: Notiz gespeichert }
check:
  url: '{{Bestellnummer}}/'
  steps: [click: Hinweise]
  find: { Nachricht: 'Ticket {{issue}}' }
