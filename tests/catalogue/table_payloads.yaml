# Payloads as a model writes them, and what each must show. These are model-written.
#
# `columns` is short for the payload's: each is `key` or `key:type`, and its label is its key.
# `values` is short for rows of one column. `sort` is the headings to press, and `search` is typed.
# `shows` is the rows in view, with " | " between cells, and `says` is text elsewhere on the card.
show_table:
  changes in percent:
    columns: [change]
    values: [+5%, -3%, -12%, 0.5%, −1.5%]
    sort: [change]
    shows: [-12%, -3%, −1.5%, 0.5%, +5%]
  prices as text, dearest first:
    columns: [price]
    values: ["$1,200", $45.9, N/A, "$2,000", $300]
    sort: [price, price]
    shows: ["$2,000", "$1,200", $300, $45.9, N/A]
  weights in two units:
    columns: [weight]
    values: [1.5 kg, 900 g, 1.25 kg, 2 lb]
    sort: [weight]
    shows: [900 g, 2 lb, 1.25 kg, 1.5 kg]
  product codes that start like a currency:
    columns: [sku]
    values: [PEN-10, CUP-2, PEN-9, MUG-1, CUP-1]
    sort: [sku]
    shows: [CUP-1, CUP-2, MUG-1, PEN-9, PEN-10]
  file sizes:
    columns: [size]
    values: [1.2 GB, 512B, 980 MB, 4 KB]
    sort: [size]
    shows: [512B, 4 KB, 980 MB, 1.2 GB]
  durations:
    columns: [took]
    values: [1h 30m, 45m, 2 days, 90s, 250 ms]
    sort: [took]
    shows: [250 ms, 90s, 45m, 1h 30m, 2 days]
  versions that look like decimals:
    columns: [python]
    values: ["3.10", "3.8", "3.12", "3.9"]
    sort: [python]
    shows: ["3.8", "3.9", "3.10", "3.12"]
  releases:
    columns: [tag]
    values: [v2.0.0, v1.10.0, v2.0.0-rc.1, 1.9.3, v2.0.1]
    sort: [tag]
    shows: [1.9.3, v1.10.0, v2.0.0-rc.1, v2.0.0, v2.0.1]
  months and quarters:
    columns: [period]
    values: [Apr 2027, Dec 2026, Q1 2027, September 2026]
    sort: [period]
    shows: [September 2026, Dec 2026, Q1 2027, Apr 2027]
  dates in words in a date column:
    columns: ["due:date"]
    values: ["March 3rd, 2027", TBD, "2027-01-15", 2 Feb 2027]
    sort: [due]
    shows: ["Jan 15, 2027", 2 Feb 2027, "March 3rd, 2027", TBD]
  dates with the day first:
    columns: [paid]
    values: [01/02/2027, 25/12/2026, 03/01/2027]
    sort: [paid]
    shows: [25/12/2026, 03/01/2027, 01/02/2027]
  a timetable:
    columns: [day, opens]
    rows: [{day: Wed, opens: 1 PM}, {day: Mon, opens: "9:30 AM"}, {day: Fri, opens: "12:15 PM"}]
    sort: [opens]
    shows: ["Mon | 9:30 AM", "Fri | 12:15 PM", Wed | 1 PM]
  priorities:
    columns: ["priority:badge"]
    values: [High, Low, Critical, Medium]
    sort: [priority]
    shows: [Low, Medium, High, Critical]
  ranges and bounds:
    columns: [staff]
    values: ["1,000+", 51-200, <10, 10-50]
    sort: [staff]
    shows: [<10, 10-50, 51-200, "1,000+"]
  prices for each token:
    columns: ["price:currency"]
    values: [0.004, 0.0015, 12.5, 0]
    shows: ["0.004", "0.0015", "12.50", "0.00"]
  exchange rates:
    columns: ["rate:currency"]
    values: [1.0842, 1.0811, 157.321]
    shows: ["1.0842", "1.0811", "157.321"]
  years, ids and counts:
    columns: ["year:number", "orderId:number", "zip:number", "units:number"]
    rows:
      - {year: 2024, orderId: 104233, zip: "02134", units: 2024}
      - {year: 1066, orderId: 104234, zip: 94103, units: 15000}
    shows: ["2024 | 104233 | 02134 | 2,024", "1066 | 104234 | 94103 | 15,000"]
  tiny numbers and noise:
    columns: ["p:number"]
    values: [0.00000012, 0.30000000000000004, 0.00000034]
    shows: ["0.00000012", "0.3", "0.00000034"]
  log lines in one minute:
    columns: ["at:datetime"]
    values: ["2027-01-14T10:00:40Z", "2027-01-14T05:00:05-05:00"]
    sort: [at]
    shows: ["Jan 14, 2027, 10:00:05 AM UTC", "Jan 14, 2027, 10:00:40 AM UTC"]
  a misspelt key:
    columns: [city, "population:number"]
    rows: [{city: Oslo, pop: 717710}]
    shows: [Oslo | –]
    says: "Not shown: pop"
  names with accents:
    columns: [city]
    values: [Zürich, Łódź, Évora, Ørsta, Lyon, aachen]
    sort: [city]
    shows: [aachen, Évora, Łódź, Lyon, Ørsta, Zürich]

show_data_browser:
  a search for a date as it is shown:
    columns: ["due:date"]
    values: ["2026-11-01", "2026-11-21", "2026-01-11"]
    with: {initialSearch: Nov 1}
    shows: ["Nov 1, 2026"]
  a search for a price as it is shown:
    columns: ["total:currency"]
    values: [12.5, 125, 1250]
    with: {initialSearch: "12.50"}
    shows: ["12.50"]
  a search with no accent:
    columns: [shop]
    values: [Étoile, Café Nero, Cafe Uno]
    search: cafe
    shows: [Café Nero, Cafe Uno]
  a filter of many values:
    columns: [category]
    values: [y, x, w, v, u, t, s, r, q, p, o, n, m, l, k, j, i, h, g, f, e, d, c, b, a]
    with: {pageSize: 1}
    shows: [y]
    says: "category: a category: b category: c category: d category: e"
  a range of prices as text:
    columns: [price]
    values: ["$1,200", $45.90, $300, Free]
    with: {initialFilters: {price: {min: 100}}}
    shows: ["$1,200", $300]
  a range whose ends are text:
    columns: ["salary:currency"]
    values: [48000, 52000, 90000]
    with: {initialFilters: {salary: {min: $50k, max: "60,000"}}}
    shows: ["52,000.00"]
  a range of days on a column with no type:
    columns: [shipped]
    values: ["2026-12-30", "2027-01-04", "Jan 9, 2027"]
    with: {initialFilters: {shipped: {min: "2027-01-01"}}}
    shows: ["2027-01-04", "Jan 9, 2027"]
  today in the persons zone:
    columns: ["at:datetime"]
    values: ["2027-01-15T03:00Z", "2027-01-15T09:00Z"]
    context: {timezone: America/New_York}
    with: {initialFilters: {at: today}}
    shows: ["Jan 14, 2027, 10:00 PM"]
  a choice in another case:
    columns: ["status:badge"]
    values: [Open, "open ", Closed]
    with: {initialFilters: {status: OPEN}}
    shows: [Open, open]
  a list of numbers:
    columns: ["stars:number"]
    values: [5, "4.0", 4.5, 3]
    with: {initialFilters: {stars: [4, "5"]}}
    shows: ["5", "4"]
  one of two long ids:
    columns: [id]
    values: [9007199254740992, 9007199254740993]
    with: {initialFilters: {id: "9007199254740993"}}
    shows: ["9007199254740993"]
  no is not unknown:
    columns: ["vegan:boolean"]
    values: ["no", unknown, true, false]
    with: {initialFilters: {vegan: false}}
    shows: ["No", "No"]
  an operator that does not exist:
    columns: ["age:number"]
    values: [17, 40]
    with: {initialFilters: {age: {gt: 18}}}
    shows: ["17", "40"]
    says: "Not applied: age"
  a sort by a key that no row has:
    columns: [team]
    values: [Red, Blue]
    with: {initialSort: {key: points, direction: desc}}
    shows: [Red, Blue]
    says: "Not applied: points"
  a sort by a key that has no column:
    columns: [team]
    rows: [{team: Red, points: 9}, {team: Blue, points: 31}]
    with: {initialSort: {key: points, direction: desc}}
    shows: [Blue, Red]
  market values, largest first:
    columns: ["cap:currency"]
    values: [$900M, private, $3.1T, $45 billion, null]
    with: {initialSort: {key: cap, direction: desc}}
    shows: [$3.1T, $45 billion, $900M, private, –]
  rows with no columns and a picture:
    rows: [{sku: A-10, imageUrl: /a.png, inStock: true}, {sku: A-9, tags: [new, sale]}]
    with: {initialSort: {key: sku, direction: asc}}
    shows: ["A-9 | – | new, sale", A-10 | Yes | –]
    says: "Not shown: imageUrl"
  German months and amounts:
    columns: [monat, umsatz]
    rows: [{monat: Mai 2027, umsatz: "950,00 €"}, {monat: März 2027, umsatz: "1.200,50 €"}, {monat: Dez. 2026, umsatz: "12,00 €"}]
    context: {locale: de-DE}
    with: {initialSort: {key: monat, direction: asc}, initialFilters: {umsatz: {min: 100}}}
    shows: ["März 2027 | 1.200,50 €", "Mai 2027 | 950,00 €"]
  a resource searched for a day:
    with: {resourceId: orders, initialSearch: Jan 14, visibleColumns: [id, placed]}
    shows: ["ORD-1048 | Jan 14, 2027"]
  a resource sorted by name, with a column that is hidden:
    with:
      resourceId: orders
      visibleColumns: [customer, total, margin]
      initialSort: {key: customer, direction: asc}
      initialFilters: {total: {min: €60}}
    shows: [Étoile Bakery | €212.40, "Hotel Meridian | €1,290.00", Leaf & Ladle | €64.00]
    says: "Not applied: margin"
