"""Tables of finished figures: layout -> roles -> entries -> groups -> figures."""
