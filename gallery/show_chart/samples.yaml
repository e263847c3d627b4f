revenue by channel:
  input:
    title: Revenue by channel
    description: July to December 2026
    context: Paid orders, before refunds.
    data:
      - {month: Jul, online: 21400, wholesale: 14200}
      - {month: Aug, online: 19800, wholesale: 15900}
      - {month: Sep, online: 26100, wholesale: 15100}
      - {month: Oct, online: 29750, wholesale: 18600}
      - {month: Nov, online: 41200, wholesale: 21300}
      - {month: Dec, online: 46900, wholesale: 19400}
    availableChartTypes: [line, bar]
    format: {value: currency, currency: EUR}

bars:
  input:
    title: Tickets by weekday
    description: Opened and solved in the week of 4 January
    data:
      - {day: Mon, opened: 64, solved: 51}
      - {day: Tue, opened: 82, solved: 70}
      - {day: Wed, opened: 58, solved: 74}
      - {day: Thu, opened: 47, solved: 55}
      - {day: Fri, opened: 39, solved: 44}
    defaultChartType: bar
  steps:
    - hover: .chart-hover >> nth=3

pie:
  description: Past six slices, the smallest are gathered into one.
  input:
    title: Orders by country
    data:
      - {country: Netherlands, orders: 1840}
      - {country: Germany, orders: 1215}
      - {country: Belgium, orders: 690}
      - {country: France, orders: 455}
      - {country: Denmark, orders: 260}
      - {country: Austria, orders: 130}
      - {country: Ireland, orders: 95}
      - {country: Portugal, orders: 40}
    availableChartTypes: [pie, bar]

gaps in a narrow range:
  description: A missing value breaks the line, and an axis far from zero leaves zero out.
  input:
    title: Checkout uptime
    data:
      - {date: 2027-01-03, uptime: 0.991}
      - {date: 2027-01-04, uptime: 0.987}
      - {date: 2027-01-05, uptime: 0.994}
      - {date: 2027-01-06, uptime: null}
      - {date: 2027-01-07, uptime: 0.952}
      - {date: 2027-01-08, uptime: null}
      - {date: 2027-01-09, uptime: 0.978}
      - {date: 2027-01-10, uptime: 0.996}
      - {date: 2027-01-11, uptime: 0.989}
      - {date: 2027-01-12, uptime: 0.998}
    format: {value: percent}

losses and long names:
  description: Negative values, a zero, a German locale and names that do not fit under bars.
  input:
    title: Ergebnis nach Warengruppe
    data:
      - {group: Gusseiserne Teekannen, result: 1840000}
      - {group: Geschenkverpackungsmaterial, result: -620000}
      - {group: Porzellan, result: 0}
      - {group: Ersatzteile und Zubehör, result: 410000}
      - {group: Saisonware, result: -1150000}
    series: [{key: result, label: Ergebnis vor Steuern, color: "#0f9a8a"}]
    availableChartTypes: [bar, line, pie]
    format: {value: currency, currency: EUR, locale: de-DE, compact: true}

numbers as text:
  description: Amounts are read from text, and a note names what could not be read.
  input:
    title: Sales by shop
    data:
      - {shop: Newcastle upon Tyne, remark: Closed for a refit, thisYear: n/a, lastYear: "£8,400"}
      - {shop: Leeds, thisYear: "£12,000", lastYear: "£10,950"}
      - {shop: Kingston upon Hull, thisYear: £9.5K, lastYear: "£9,900"}
      - {shop: York, thisYear: "£7,250", lastYear: "£5,100"}
      - {shop: Bath, thisYear: £950, lastYear: null}
    defaultChartType: bar

twelve months:
  description: ISO dates are shortened, and slanted where they would touch.
  input:
    title: Euro in dollars
    data:
      - {month: 2026-01, rate: 1.0842}
      - {month: 2026-02, rate: 1.0811}
      - {month: 2026-03, rate: 1.0794}
      - {month: 2026-04, rate: 1.0823}
      - {month: 2026-05, rate: 1.0887}
      - {month: 2026-06, rate: 1.0902}
      - {month: 2026-07, rate: 1.0874}
      - {month: 2026-08, rate: 1.0931}
      - {month: 2026-09, rate: 1.0968}
      - {month: 2026-10, rate: 1.0925}
      - {month: 2026-11, rate: 1.0949}
      - {month: 2026-12, rate: 1.0986}

a loss in a pie:
  description: A loss has no slice, and the card says so.
  input:
    title: Profit by division
    data:
      - {division: Retail, profit: 18400000}
      - {division: Wholesale, profit: 7250000}
      - {division: Events, profit: -1300000}
    availableChartTypes: [pie, bar]
    format: {value: currency}

no rows:
  description: With no rows, the payload's own words are shown.
  input:
    title: Refunds in January
    data: []
    emptyState: {title: No refunds yet, description: Nothing has been returned this month.}

no numbers:
  description: The payload fits the schema, but there is nothing to plot.
  input:
    title: Tickets by weekday
    data: [{day: Mon, load: high}, {day: Tue, load: low}]

three weeks of bars:
  description: Past 40 bars, they are drawn thin and square.
  input:
    title: Tickets by day
    description: 7 to 27 December 2026
    data:
      - {day: 7 Dec, opened: 64, solved: 51}
      - {day: 8 Dec, opened: 82, solved: 70}
      - {day: 9 Dec, opened: 58, solved: 74}
      - {day: 10 Dec, opened: 47, solved: 55}
      - {day: 11 Dec, opened: 39, solved: 44}
      - {day: 12 Dec, opened: 18, solved: 20}
      - {day: 13 Dec, opened: 12, solved: 9}
      - {day: 14 Dec, opened: 71, solved: 58}
      - {day: 15 Dec, opened: 77, solved: 72}
      - {day: 16 Dec, opened: 60, solved: 69}
      - {day: 17 Dec, opened: 52, solved: 57}
      - {day: 18 Dec, opened: 44, solved: 48}
      - {day: 19 Dec, opened: 21, solved: 19}
      - {day: 20 Dec, opened: 15, solved: 13}
      - {day: 21 Dec, opened: 68, solved: 55}
      - {day: 22 Dec, opened: 90, solved: 76}
      - {day: 23 Dec, opened: 66, solved: 79}
      - {day: 24 Dec, opened: 49, solved: 58}
      - {day: 25 Dec, opened: 41, solved: 45}
      - {day: 26 Dec, opened: 17, solved: 22}
      - {day: 27 Dec, opened: 11, solved: 10}
    defaultChartType: bar

a pie of zeros:
  description: No value is above zero, so the pie has no slices.
  input:
    title: Returns by reason
    data: [{reason: Damaged, returns: 0}, {reason: Late, returns: 0}]
    availableChartTypes: [pie, bar]

not started:
  description: Nothing has arrived yet.
  state: input-streaming
