python file:
  input:
    language: python
    filename: shipping.py
    code: |
      FREE_FROM = 50


      def shipping(total: float, country: str) -> float:
          """What delivery costs, in euros."""
          if total >= FREE_FROM:
              return 0
          # Abroad, the carrier charges by zone.
          return 4.95 if country == "NL" else 9.50

command:
  description: No file name and no line numbers.
  input:
    language: bash
    showLineNumbers: false
    code: grep --count "status=refunded" orders.log

not started:
  description: The code has not begun to arrive.
  state: input-streaming
  input: {language: sql, filename: overdue.sql}

cut short:
  description: What was written before a failure can still be copied.
  input:
    language: sql
    code: "select customer, sum(total)\nfrom invoices\nwhere due < "
  errorText: The connection was lost.

awkward:
  description: An unknown language, markup, a long line, and a name that is not a safe file name.
  input:
    language: klingon
    filename: ../../exports/<quarterly>_wholesale_receivables_reconciled_by_currency
    code: "\n</code></pre><b>{{ this is only text }}</b>\n\tand this line goes on for far longer than any card is wide, so it has to scroll sideways"

failed at once:
  description: No code had arrived, so there is only the error.
  errorText: The model stopped before it wrote any code.
