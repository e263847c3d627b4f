stock:
  description: Rows that the model sent, so every control works in the page.
  input: &stock
    title: Stock in the Utrecht warehouse
    entityLabel: products
    pageSize: 5
    initialSort: {key: units, direction: asc}
    detail: {title: Product}
    columns:
      - {key: product, label: Product}
      - {key: category, label: Category}
      - {key: status, label: Status, type: badge}
      - {key: counted, label: Counted, type: date}
      - {key: units, label: Units, type: number}
    filters:
      - {key: category, label: Category, type: multi-select}
      - {key: counted, label: Counted, type: date-preset}
      - {key: units, label: Units, type: number}
    rows:
      - {product: Cast-iron teapot, category: Pots, status: In stock, counted: 2027-01-15, units: 46}
      - {product: Glass teapot, category: Pots, status: Low stock, counted: 2027-01-12, units: 4}
      - {product: Stoneware cup, category: Cups, status: Sold out, counted: 2027-01-14, units: 0}
      - {product: Porcelain bowl, category: Cups, status: In stock, counted: 2026-12-18, units: 130}
      - {product: Bamboo whisk, category: Tools, status: Low stock, counted: 2027-01-04, units: 7}
      - {product: Steel strainer, category: Tools, status: In stock, counted: 2026-11-30, units: 1250}
      - {product: Copper kettle, category: Pots, status: In stock, counted: 2027-01-15, units: 18}
  output: *stock

a resource:
  description: The host's orders, which fit on one page. Open a row to see its action.
  input: &orders {title: Your orders, resourceId: orders}
  output: &all-orders
    <<: *orders
    listing:
      request: {resourceId: orders}
      entityLabel: orders
      columns:
        - &id {key: id, label: Order}
        - {key: customer, label: Customer}
        - {key: status, label: Status, type: badge}
        - {key: placed, label: Placed, type: date}
        - &total {key: total, label: Total, type: currency, currency: EUR}
      filters: &filters
        - {key: status, label: Status, options: [Pending, Shipped, Delivered, Cancelled]}
      actions: &actions
        - id: cancel
          label: Cancel order
          variant: destructive
          requiresConfirmation: true
          fields: [{name: reason, label: Reason for cancelling, required: true}]
      rows:
        - {id: ORD-1017, customer: Harbour Café, status: Delivered, placed: 2027-01-06, total: 52}
        - {id: ORD-1033, customer: Corner Books, status: Cancelled, placed: 2027-01-11, total: 18.5}
        - {id: ORD-1042, customer: Leaf & Ladle, status: Shipped, placed: 2027-01-13, total: 64}
        - {id: ORD-1048, customer: Hotel Meridian, status: Pending, placed: 2027-01-14, total: 1290}
        - {id: ORD-1051, customer: Étoile Bakery, status: Pending, placed: 2027-01-15, total: 212.4}
      rowIds: [ORD-1017, ORD-1033, ORD-1042, ORD-1048, ORD-1051]
      total: 5

one page of a resource:
  description: >-
    Its controls ask the host, which the Handlers tab shows; no host stands behind this page.
    The hidden column that the model asked for is left out.
  input: &page {title: Order totals, resourceId: orders, pageSize: 2, visibleColumns: [id, total, margin]}
  output:
    <<: *page
    listing:
      request: {resourceId: orders, columns: [id, total], pageSize: 2}
      entityLabel: orders
      columns: [*id, *total]
      filters: *filters
      actions: *actions
      rows: [{id: ORD-1017, total: 52}, {id: ORD-1033, total: 18.5}]
      rowIds: [ORD-1017, ORD-1033]
      total: 5
      ignored: [margin]
  steps:
    - click: '[aria-label="Next page"]'
    - expect: {handler: onQuery}

unknown resource:
  input: &unknown {title: Salaries, resourceId: payroll}
  output: *unknown

no matches:
  description: Rows with no columns, a picture that is left out, and a search that finds nothing.
  input: &none
    title: Carriers
    initialSearch: zeppelin
    initialFilters: {tracked: true}
    rows: [{carrierName: PostNL, tracked: true, imageUrl: /postnl.png}, {carrierName: Bike courier, tracked: false}]
  output: *none

an open row:
  input: *orders
  output: *all-orders
  steps:
    - click: tr[data-row="3"] button

asked if sure:
  description: An action that needs confirming asks before it is sent.
  input: &invoices
    title: Unpaid invoices
    resourceId: invoices
    initialFilters: {status: [Overdue]}
    detail: {title: Invoice, fields: [customer, total]}
  output:
    <<: *invoices
    listing: &unpaid
      request: {resourceId: invoices, filters: {status: [Overdue]}}
      entityLabel: invoices
      columns:
        - {key: id, label: Invoice}
        - {key: customer, label: Customer}
        - {key: status, label: Status, type: badge}
        - *total
      filters:
        - {key: customer, label: Customer, type: text}
        - {key: status, label: Status, type: multi-select, options: [Pending, Overdue]}
      actions:
        - id: remind
          label: Send a reminder
          description: The customer gets the invoice again by email.
          requiresConfirmation: true
        - {id: write-off, label: Write off, variant: destructive}
      rows:
        - {id: INV-204, customer: Corner Books, status: Overdue, total: 92}
        - {id: INV-209, customer: Leaf & Ladle, status: Overdue, total: 386.5}
      rowIds: [INV-204, INV-209]
      total: 2
  steps:
    - click: tr[data-row="1"] button
    - click: "[data-asks]"

after an action:
  description: The host has sent a reminder, and answers with the rows and a notice.
  input: *invoices
  output:
    <<: *invoices
    listing: {<<: *unpaid, notice: {ok: true}}

an action refused:
  input: *invoices
  output:
    <<: *invoices
    listing: {<<: *unpaid, notice: {ok: false, message: Corner Books was already reminded today.}}
