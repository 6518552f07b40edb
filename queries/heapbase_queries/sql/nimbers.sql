-- Arithmetic of Grundy values.

-- The least number from 0 that is not in a list: mex([0, 1, 3]), or mex(list(grundy)) over a group. NULLs are skipped.
CREATE MACRO mex(numbers) AS
    len(list_filter(
        list_sort(list_distinct(list_filter(coalesce(numbers, []), lambda hb_number: hb_number >= 0))),
        lambda hb_number, hb_place: hb_number = hb_place - 1
    ));

-- XOR, of a list or of two to four numbers.
CREATE MACRO nim_sum(numbers) AS coalesce(list_bit_xor(numbers), 0),
    (a, b) AS xor(a, b),
    (a, b, c) AS xor(xor(a, b), c),
    (a, b, c, d) AS xor(xor(a, b), xor(c, d));

-- With X = 2^2^k, (high X + low) X = (high + low) X + high X/2, and X/2 is the product of all smaller such powers.
-- So multiplying by X takes the steps 2^k .. 2^(k+1) - 1, each of which turns (high, low) into (high + low, high)
-- in some blocks of bits. The low halves of those blocks are the places that share no bit with the step's number.
CREATE MACRO hb_nim_places(step) AS
    if(step & 1, 1, 3::UBIGINT) * if(step & 2, 1, 5::UBIGINT) * if(step & 4, 1, 17::UBIGINT)
    * if(step & 8, 1, 257::UBIGINT) * if(step & 16, 1, 65537::UBIGINT) * if(step & 32, 1, 4294967297::UBIGINT);

CREATE MACRO hb_nim_step(number, shift, places) AS
    xor(number, (xor(number, number >> shift) & places) | ((number & places) << shift));

CREATE MACRO hb_nim_times_power(number, bits) AS
    list_reduce(
        range(bits, 2 * bits)::UBIGINT[],
        lambda hb_value, hb_step: hb_nim_step(hb_value, hb_step & ~(hb_step - 1), hb_nim_places(hb_step)),
        number
    );

-- Conway's product of two numbers from 0 to 2^64 - 1, by Horner's rule over the halves of b.
CREATE MACRO nim_product(a, b) AS
    CASE WHEN a IS NOT NULL AND b IS NOT NULL THEN list_reduce(
        list_filter([1, 2, 4, 8, 16, 32], lambda hb_bits: b::UBIGINT >> hb_bits::UBIGINT > 0),
        lambda hb_terms, hb_bits: list_transform(
            range(1, len(hb_terms) + 1, 2),
            lambda hb_at: xor(hb_terms[hb_at], hb_nim_times_power(coalesce(hb_terms[hb_at + 1], 0), hb_bits))
        ),
        list_transform(range(length(bin(b::UBIGINT))), lambda hb_bit: (b::UBIGINT >> hb_bit::UBIGINT & 1) * a::UBIGINT)
    )[1] END;
