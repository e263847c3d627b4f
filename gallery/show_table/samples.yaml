open invoices:
  input: &invoices
    title: Wholesale invoices
    description: Issued since 1 December, in euros
    pageSize: 5
    columns:
      - {key: customer, label: Customer}
      - {key: number, label: Invoice}
      - {key: status, label: Status, type: badge}
      - {key: due, label: Due, type: date}
      - {key: total, label: Total, type: currency}
    rows:
      - {customer: Harbour Café, number: INV-208, status: Paid, due: 2026-12-30, total: 1240}
      - {customer: Leaf & Ladle, number: INV-209, status: Overdue, due: 2027-01-04, total: 386.5}
      - {customer: Hotel Meridian, number: INV-210, status: Pending, due: 2027-01-22, total: 4912.75}
      - {customer: Corner Books, number: INV-211, status: Paid, due: 2027-01-08, total: 92}
      - {customer: Étoile Bakery, number: INV-212, status: Pending, due: 2027-01-29, total: 705.2}
      - {customer: North Station Kiosk, number: INV-213, status: Draft, total: 158}
      - {customer: Harbour Café, number: INV-214, status: Pending, due: 2027-02-03, total: 1318.4}

two rows:
  input:
    title: Delivery options
    columns:
      - {key: service, label: Service}
      - {key: days, label: Working days, type: number}
      - {key: tracked, label: Tracked, type: boolean}
    rows:
      - {service: Standard, days: 3, tracked: false}
      - {service: Express, days: 1, tracked: true}

awkward:
  description: Nested and missing values, long words, markup, and cells that are not of their type.
  input:
    title: Import results
    columns:
      - {key: file.name, label: File}
      - {key: rows, label: Rows, type: number}
      - {key: finished, label: Finished, type: datetime}
      - {key: problems, label: Problems, sortable: false}
      - {key: token, label: Token, hidden: true}
    rows:
      - file: {name: wholesale_receivables_reconciled_by_currency_2027_q1_final_v2.csv}
        rows: 1284903
        finished: 2027-01-14T23:30:00-05:00
        problems: []
        token: not shown
      - {file: {name: <b>الفواتير</b>.csv}, rows: n/a, finished: soon, problems: [no header, {line: 4}]}
      - {cells: {file.name: empty.csv, rows: -0.00042}}

sorted by total:
  input: *invoices
  steps:
    - click: th[data-key=total] button
    - click: th[data-key=total] button
