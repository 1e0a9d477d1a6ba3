<?xml version="1.0" encoding="UTF-8"?>
<trade uti="T-1001" date="2025-03-05">
  <party lei="EXAMPLE0000000000001" name="Example Bank"/>
  <broker lei="EXAMPLE0000000000002" name="Example Brokers"/>
  <leg ref="fixed" ccy="EUR" notional="1000000">
    <payment due="2025-09-05">12500</payment>
    <payment due="2026-03-05">12500</payment>
  </leg>
  <leg ref="floating" ccy="USD" notional="1080000">
    <payment due="2025-09-05">23112.50</payment>
  </leg>
</trade>
