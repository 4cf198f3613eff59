"""From the checked tree to the intermediate form, with loops as the author wrote them."""
