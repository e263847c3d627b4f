after a sales summary:
  input:
    title: Where next?
    description: Ways to look further into this week's revenue.
    actions:
      - label: Compare with last year
        description: The same five days in January 2026
        prompt: Compare this week's revenue with the same week last year.
      - label: Split by region
        description: See where the growth came from
        prompt: Break this week's revenue down by region.
      - label: Check the refunds
        description: Eleven orders were refunded
        prompt: List the orders that were refunded this week, with the reasons.

labels alone:
  description: The default title, and no descriptions.
  input:
    actions:
      - {label: Track the parcel, prompt: "Where is order ORD-1042 now?"}
      - {label: Start a return, prompt: I would like to return order ORD-1042.}

one incomplete:
  description: An action with a blank prompt cannot be sent.
  input:
    actions:
      - {label: Track the parcel, prompt: "Where is order ORD-1042 now?"}
      - {label: Something else, prompt: " "}

six long actions:
  description: The most that the schema allows, with text that wraps and text that is not English.
  input:
    title: Follow-ups for the quarterly review of wholesale accounts
    actions:
      - label: Draft a reminder for every account that is more than sixty days overdue
        description: One message for each of the 23 accounts, in the language of its last invoice
        prompt: Draft a reminder for each account that is over 60 days overdue.
      - label: Open wholesale_receivables_reconciled_by_currency_2027_q1
        prompt: Open the reconciled receivables table.
      - {label: Zahlungsaufforderungsschreiben erstellen, prompt: Erstelle eine Mahnung.}
      - {label: اعرض الفواتير المتأخرة, prompt: اعرض الفواتير المتأخرة}
      - {label: Explain the <b> tags in the export, prompt: Explain the <b> tags in the export.}
      - {label: Stop, prompt: That is all for now.}

not started:
  description: Nothing has arrived yet.
  state: input-streaming
