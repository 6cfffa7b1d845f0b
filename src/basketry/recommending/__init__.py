"""Suggest items for baskets, from the rules whose antecedents they hold."""
