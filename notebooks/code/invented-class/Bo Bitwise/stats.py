def median(numbers):
    return sorted(numbers)[len(numbers) // 2]  # the one in the middle
