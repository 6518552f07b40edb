-- Python's integer arithmetic, where DuckDB's own differs: it rounds quotients towards zero, and has no integer power.
CREATE MACRO hb_mod(x, y) AS CASE
    WHEN y = 0 THEN error('division by zero')
    WHEN y = -1 THEN 0
    WHEN x % y != 0 AND (x < 0) != (y < 0) THEN x % y + y
    ELSE x % y END;

CREATE MACRO hb_div(x, y) AS CASE
    WHEN y = 0 THEN error('division by zero')
    WHEN x % y != 0 AND (x < 0) != (y < 0) THEN x // y - 1
    ELSE x // y END;

CREATE MACRO hb_pow(x, y) AS CASE
    WHEN y < 0 THEN error('a negative exponent')
    ELSE list_reduce(list_transform(range(least(y, 64 + y % 2)), lambda hb_i: x::BIGINT), lambda hb_p, hb_f: hb_p * hb_f, 1::BIGINT) END;

CREATE MACRO hb_isqrt(x) AS CASE
    WHEN x < 0 THEN error('the root of a negative number')
    ELSE floor(sqrt(x))::BIGINT - (floor(sqrt(x))::BIGINT * floor(sqrt(x))::BIGINT > x)::BIGINT END;

CREATE MACRO hb_digit_sum(x) AS
    list_sum(list_transform(string_split(abs(x)::VARCHAR, ''), lambda hb_d: hb_d::BIGINT))::BIGINT;

CREATE MACRO hb_prime(x) AS CASE
    WHEN x > 1000000000000 THEN error('prime() of a number above 1,000,000,000,000')
    WHEN x < 9 THEN x IN (2, 3, 5, 7)
    WHEN x % 2 = 0 OR x % 3 = 0 OR x % 5 = 0 THEN false
    ELSE len(list_filter(range(3, hb_isqrt(x) + 1, 2), lambda hb_d: x % hb_d = 0)) = 0 END;

-- least() and greatest() would pass over a value that is not known.
CREATE MACRO hb_min(x, y) AS CASE WHEN x < y THEN x WHEN x >= y THEN y END;

CREATE MACRO hb_max(x, y) AS CASE WHEN x > y THEN x WHEN x <= y THEN y END;
