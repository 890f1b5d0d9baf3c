from itertools import permutations

from pavedesk.forecasting.bayes.arc_search import shortest_description

ANY = set(permutations("abc", 2))


def bits_of(savings):
    return lambda child, parents: -savings.get((child, "".join(parents)), -1 if parents else 0)


def test_the_best_arcs_are_added_and_never_close_a_cycle():
    bits = bits_of({("b", "a"): 5, ("c", "b"): 4, ("a", "c"): 3})
    assert shortest_description("abc", ANY, set(), bits) == {("a", "b"), ("b", "c")}
    assert shortest_description("abc", ANY, {("c", "a")}, bits) == {("a", "b"), ("c", "a")}
    assert shortest_description("abc", ANY - {("a", "b")}, set(), bits) == {("b", "c"), ("c", "a")}


def test_an_arc_is_reversed_once_that_saves_more():
    bits = bits_of({("b", "a"): 5, ("a", "c"): 2, ("a", "bc"): 9})
    assert shortest_description("abc", ANY, set(), bits) == {("b", "a"), ("c", "a")}
    assert shortest_description("abc", ANY, {("a", "b")}, bits) == {("a", "b"), ("c", "a")}


def test_an_arc_is_removed_once_others_say_the_same():
    bits = bits_of({("d", "a"): 5, ("d", "ab"): 6, ("d", "abc"): 7, ("d", "bc"): 8})
    assert shortest_description("abcd", {(each, "d") for each in "abc"}, set(), bits) == {("b", "d"), ("c", "d")}
