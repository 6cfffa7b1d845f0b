"""Give distinct values numbers: those of frames in ``values``, those of CSV in ``dictionary``."""
