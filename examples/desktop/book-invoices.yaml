# Books each invoice of a site's list as income in HomeBank, in the file books.xhb beside this flow.
version: 1
url: https://example.com/admin/office/invoice/
rows: { table: Number, pages: all }
key: Number
steps:
  - app: { name: HomeBank, args: [books.xhb] }
  - menu: [Transactions, Add]
  - fill:
      Income: yes
      Account: Checking
      Date: '{{Date | mm/dd/yy}}' # as HomeBank shows dates on your machine
      Amount: '{{Total}}'
      Payment: Bank Transfer
      Payee: '{{Customer}}'
      Memo: 'Invoice {{Number}}'
  - { click: Add, commit: true }
  - expect: { name: Memo, value: '' } # HomeBank empties the form for the next one
  - click: Close
  - { menu: [File, Save], commit: true }
  - expect: { role: button, name: Save, state: disabled } # nothing is left to save
