"""Write a Catan bot as a formula, compile it, and play games with it."""
