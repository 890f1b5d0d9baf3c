from pavedesk.workspace.field.attributes import attribute_label


def test_a_field_of_the_sections_is_named_in_words_and_a_files_own_column_as_it_was():
    assert [attribute_label(name) for name in ("width_m", "soil_type", "NPR")] == ["Width", "soil_type", "NPR"]
