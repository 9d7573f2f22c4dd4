"""Everything but the pages: study -> models -> store -> engine -> scoring -> analysis -> charts, export."""
