"""Reading a poll as people keep it: decode, propose a reading, confirm.

decoding (delimited, printouts, workbooks) -> sheets -> layout -> roles -> entries -> groups -> figures -> reader
"""
