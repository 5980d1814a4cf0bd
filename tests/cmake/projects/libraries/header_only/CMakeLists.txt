set(CDP_HEADER_ONLY ON)
add_part(from_second_shared SHARED 3)
