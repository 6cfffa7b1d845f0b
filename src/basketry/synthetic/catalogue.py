"""The products of the generated sample."""

import polars as pl

#: By department and category: each product's name, price and relative popularity.
_SHELVES = {
    ("Produce", "Fruit"): "Bananas 1.19 95, Apples 2.29 55, Oranges 2.49 30, Grapes 2.79 27, "
    "Strawberries 3.29 25, Lemons 0.99 22, Blueberries 2.99 17, Limes 0.89 9",
    ("Produce", "Vegetables"): "Potatoes 1.99 50, Onions 1.09 47, Carrots 0.89 44, "
    "Broccoli 1.39 26, Mushrooms 1.59 24, Bell peppers 1.89 28, Garlic 0.69 18, Spinach 1.79 15",
    ("Produce", "Salad"): "Tomatoes 1.99 52, Cucumber 0.89 35, Lettuce 1.19 29, Avocados 2.39 19, "
    "Fresh basil 1.29 5",
    ("Chilled", "Milk and eggs"): "Whole milk 1.45 100, Eggs 2.89 68, Skimmed milk 1.39 40, "
    "Oat drink 1.99 16, Cream 1.49 14",
    ("Chilled", "Cheese"): "Cheddar 3.79 42, Mozzarella 1.69 12, Parmesan 4.29 7, "
    "Cream cheese 1.89 13, Feta 2.39 9, Brie 3.19 6",
    ("Chilled", "Yogurt and butter"): "Butter 2.59 45, Plain yogurt 1.29 31, "
    "Fruit yogurt 2.19 28, Margarine 1.79 12",
    ("Meat and fish", "Meat"): "Chicken breast 5.99 39, Minced beef 4.79 27, Bacon 3.29 23, "
    "Sliced ham 2.69 30, Sausages 3.59 19, Beef burgers 4.49 5, Steak 9.99 7",
    ("Meat and fish", "Fish"): "Salmon fillets 7.49 13, Prawns 5.49 7, Cod fillets 6.29 6",
    ("Bakery", "Bread"): "White bread 1.35 66, Wholemeal bread 1.55 46, Baguette 1.15 21, "
    "Bagels 1.95 11, Tortilla wraps 1.75 12, Burger buns 1.45 4",
    ("Bakery", "Pastries"): "Croissants 2.25 17, Muffins 2.45 9, Doughnuts 1.85 7",
    ("Pantry", "Pasta and rice"): "Rice 1.99 23, Spaghetti 1.15 14, Penne 1.15 18, Noodles 1.35 10",
    ("Pantry", "Tins"): "Chopped tomatoes 0.85 27, Baked beans 0.95 24, Tuna 1.65 18, "
    "Chickpeas 0.85 9, Soup 1.45 14",
    ("Pantry", "Sauces"): "Pasta sauce 2.15 9, Ketchup 2.35 10, Mayonnaise 2.45 11, "
    "Olive oil 6.49 12, Salsa 1.95 3, Soy sauce 1.85 5",
    ("Pantry", "Breakfast"): "Cornflakes 2.49 21, Porridge oats 1.59 15, Granola 3.29 10, "
    "Strawberry jam 1.99 10, Peanut butter 2.69 11, Honey 3.49 8",
    ("Pantry", "Baking"): "Sugar 1.25 15, Flour 1.15 11, Baking powder 1.05 2",
    ("Snacks", "Savoury snacks"): "Potato crisps 1.79 37, Tortilla chips 1.89 8, "
    "Salted peanuts 1.69 11, Crackers 1.49 12",
    ("Snacks", "Sweets"): "Milk chocolate 1.59 38, Biscuits 1.39 34, Dark chocolate 2.19 13",
    ("Drinks", "Soft drinks"): "Orange juice 2.39 36, Cola 1.99 33, Sparkling water 0.79 25, "
    "Tonic water 1.19 5",
    ("Drinks", "Tea and coffee"): "Ground coffee 4.99 22, Tea bags 2.79 20, Coffee filters 1.69 2",
    ("Drinks", "Alcohol"): "Lager 6.99 22, Red wine 8.49 18, White wine 7.99 15, Gin 17.99 3",
    ("Frozen", "Frozen food"): "Frozen pizza 3.49 21, Ice cream 3.79 18, Frozen peas 1.49 16, "
    "Oven chips 2.29 15, Fish fingers 2.99 9",
    ("Household", "Cleaning"): "Toilet paper 4.49 29, Washing-up liquid 1.59 12, "
    "Laundry detergent 6.99 10, Bin bags 2.29 7",
    ("Household", "Personal care"): "Toothpaste 2.29 11, Shampoo 3.19 9, Soap 1.29 8",
    ("Household", "Baby"): "Nappies 8.99 3, Baby wipes 1.49 3",
}


def catalogue() -> pl.DataFrame:
    rows = [
        (f"P{shelf}{place:02}", name, category, department, float(price), float(popularity))
        for shelf, ((department, category), products) in enumerate(_SHELVES.items(), 11)
        for place, product in enumerate(products.split(", "), 1)
        for name, price, popularity in [product.rsplit(" ", 2)]
    ]
    columns = "sku", "product", "category", "department", "unit_price", "popularity"
    return pl.DataFrame(rows, schema=columns, orient="row")
