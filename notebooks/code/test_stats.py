from stats import median


def test_one_number():
    assert median([5]) == 5


def test_the_list_is_left_as_it_was():
    numbers = [3, 1, 2]
    median(numbers)
    assert numbers == [3, 1, 2]
