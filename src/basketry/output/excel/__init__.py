"""Excel workbooks. XlsxWriter makes the ``workbook`` and its ``notes``, and Polars the ``rows``."""
