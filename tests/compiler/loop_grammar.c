/*
 * What keeps these pieces free of undefined behaviour:
 *   - In a loop's body, 0 <= j < $span <= SPAN. The arrays `a` and `b` have over 2 * SPAN elements.
 *   - 0 <= $limit <= $span, 2 <= WIDTH <= 20, and a $digit lies in 0 to 18.
 *   - No real number but a gene becomes an integer. E is the arrays' type, and $value suits it.
 *   - An index is bad only inside AT, and only for an individual whose `slip` is not 0.
 * loops.c binds the symbols that have no production here.
 */
#include "loop_grammar.h"

#include "base/checked.h"

const production loop_grammar[] = {
    /* Values that no earlier pass has changed, unless it stored to an array. */
    {"gene", 8, "$this_gene"},
    {"gene", 2, "$next_gene"},
    {"gene", 1, "$even_gene"},
    {"gene", 1, "$far_gene"},
    {"far_gene", 1, "x[$small]"},
    {"far_gene", 1, "x[(j * 7 + 3) % n]"},
    {"far_gene", 1, "x[n - 1 - j % n]"},
    {"small", 1, "0"},
    {"small", 1, "1"},
    {"small", 1, "2"},
    {"small", 1, "3"},
    {"digit", 1, "((int)$gene + 6)"},
    {"slot", 1, "$digit % WIDTH"},
    {"whole", 3, "(int)$gene"},
    {"whole", 2, "(int)$gene * whole[j % 6] + $small"},
    {"whole", 2, "table[$digit] - (int)j"},
    {"leaf", 5, "(R)$gene"},
    {"leaf", 2, "real[j % 20]"},
    {"leaf", 1, "real[$digit]"},
    {"leaf", 1, "(R)$read"},
    {"real", 4, "$leaf * 0.1f"},
    {"real", 3, "$leaf * $leaf * 0.37f"},
    {"real", 2, "$leaf * 0.3 - $leaf"},
    {"real", 2, "$leaf / (R)(j + 3)"},
    {"real", 1, "sqrt(fabs($leaf))"},
    {"real", 1, "($test ? $leaf * 1e4f : 0.7f)"},
    {"test", 4, "$gene > $small"},
    {"test", 2, "$leaf < $leaf"},
    {"test", 1, "j % 3 == 1"},
    {"test", 1, "($digit & 1) && j > 2"},
    {"test", 1, "$seldom"},
    {"seldom", 3, "$gene > 9"},
    {"seldom", 2, "j > 30 && $gene > 7"},
    {"seldom", 2, "(int)j == 4 * (int)x[$small] + 23"},
    {"seldom", 1, "$leaf * $leaf > 70"},

    /* Conditions on what the passes carry. */
    {"carried_test", 1, "sum > other"},
    {"carried_test", 1, "(count++ & 3) == 1"},
    {"carried_test", 1, "total < $leaf"},
    {"carried_test", 1, "$carried_seldom"},
    {"carried_seldom", 2, "(sum += fabs($real)) > 25 * ($small + 1)"},
    {"carried_seldom", 1, "(count += $test) > 17"},
    {"carried_seldom", 1, "(hash = hash * 31 + $digit) % 41 == 0"},
    {"carried_seldom", 1, "fabsf(total) > 12"},
    {"any_test", 3, "$test"},
    {"any_test", 1, "$carried_test"},

    /* Sums, minima, counters and recurrences. */
    {"accumulator", 3, "sum"},
    {"accumulator", 3, "total"},
    {"accumulator", 1, "other"},
    {"accumulator", 1, "score[23]"},
    {"add", 5, "$accumulator += $real;\n"},
    {"add", 1, "$accumulator -= $real;\n"},
    {"fold", 8, "$add"},
    {"fold", 2, "if ($seldom) other += $real;\n"},
    {"fold", 2, "if ($test) total += $real;\nelse total -= $real;\n"},
    {"fold", 2, "total += $real;\ntotal = $real + total;\n"},
    {"fold", 1, "sum = sum + $real + $leaf;\n"},
    {"fold", 1, "total = $real - total;\n"},
    {"fold", 2, "product *= 1 + $leaf / 64;\n"},
    {"fold", 2, "{\nR d = $real;\nif (d < least) {\nleast = d;\nwhere = j;\n}\n}\n"},
    {"fold", 1, "if ($this_gene <= least) least = $this_gene, where = j;\n"},
    {"fold", 1, "{\nR d = $real;\nlast = d > last ? d : last;\n}\n"},
    {"fold", 2, "if ($test) count++;\n"},
    {"fold", 1, "count += $whole;\n"},
    {"fold", 1, "last = $real;\n"},
    {"fold", 2, "if ($test) last = $real;\n"},
    {"fold", 2, "if ($test) spare = $real;\nelse spare = $leaf;\n$accumulator += spare;\n"},
    {"fold", 1, "if ($test) spare = $real;\n$accumulator += spare;\n"},
    {"fold", 1, "sum += last * $leaf;\nlast = $real;\n"},
    {"fold", 1, "other = other * 0.5 + $real;\n"},
    {"fold", 1, "hash = hash * 31 + $digit;\n"},
    {"fold", 1, "where = table[(where + $digit) % 19];\ncount += where;\n"},
    {"fold", 1, "total += $real;\nsum += total * $leaf;\n"},
    {"fold", 1, "{\ndouble old = sum;\nsum = other + $real;\nother = old;\n}\n"},
    {"fold", 1, "{\nint d = (int)$gene;\nif (d) count += 1000 / d;\n}\n"},

    /* Inner loops and scratch. A nest settles `scratch`: only `kept` is read at the end. */
    {"inner", 3, "for (int k = 0; k < WIDTH; k++)"},
    {"inner", 2, "for (int k = $digit; k > 0; k--)"},
    {"inner", 1, "for (int k = 0; k < (int)j; k++)"},
    {"inner", 1, "for (int k = j + 1; k != $span; k++)"},
    {"term", 1, "x[(j + k) % n] * real[k % 20]"},
    {"term", 1, "$leaf / (k + 2)"},
    {"work", 4, "{\nR part = 0;\n$inner part += $term;\n$accumulator += part * 0.3f;\n}\n"},
    {"work", 2, "$inner $accumulator += $term;\n"},
    {"work", 1, "$inner {\nif ($term > 9) break;\ncount++;\n}\n"},
    {"work", 1, "$inner if ($term > 25) $leave"},
    {"work", 2,
     "{\nint v = $digit + 1, steps = 0;\n"
     "while (v != 1) v = v & 1 ? 3 * v + 1 : v / 2, steps++;\ncount += steps;\n}\n"},
    {"work", 2,
     "{\nR own[WIDTH];\nfor (int k = 0; k < WIDTH; k++) own[k] = $term;\n"
     "$accumulator += own[$slot];\n}\n"},
    {"work", 2, "{\nint own[WIDTH] = {$small};\nown[$slot] += $whole;\ncount += own[$slot];\n}\n"},
    {"work", 5, "$refill$accumulator += $scratch[$slot];\n"},
    {"work", 1, "$accumulator += $scratch[$slot];\n$refill"},
    {"refill", 5, "for (int k = 0; k < WIDTH; k++) $scratch[k] = $term;\n"},
    {"refill", 1, "memset($scratch, 0, sizeof $scratch);\n$scratch[$slot] = $real;\n"},
    {"refill", 1, "for (int k = 1; k < WIDTH; k++) $scratch[k] = $term;\n$scratch[0] += $real;\n"},
    {"refill", 1, "for (int k = 0; k < WIDTH; k += 2) $scratch[k] = $term;\n$scratch[1] += 1;\n"},
    {"refill", 1, "for (int k = $slot; k < WIDTH; k++) $scratch[k] = $term;\n"},
    {"refill", 1, "for (int k = 0; k < WIDTH; k++) if ($term > 0) $scratch[k] = $real;\n"},
    {"refill", 1,
     "for (int k = 0; k < WIDTH; k++) {\nif ($term > 9) break;\n"
     "$scratch[k] = $real;\n}\n"},
    {"refill", 1, "if ($test) for (int k = 0; k < WIDTH; k++) $scratch[k] = $term;\n"},
    {"scratch", 2, "work"},
    {"scratch", 1, "kept"},

    /* Stores. A nest settles `store` and `home`, so that its passes often keep apart. */
    {"store", 8, "$line_store"},
    {"store", 3, "$grid_store"},
    {"store", 1, "$column_store"},
    {"store", 2, "$flat_store"},
    {"store", 2, "$cell_store"},
    {"store", 2, "$decode"},
    {"store", 1, "$this_gene = $this_gene / 2;\n"},
    {"store", 4, "$fold"},
    {"home", 5, "j"},
    {"home", 1, "j + 1"},
    {"home", 2, "2 * j + 1"},
    {"home", 2, "LENGTH - 1 - j"},
    {"home", 1, "j * (LENGTH / SPAN)"},
    {"near", 2, "j + 1"},
    {"near", 1, "j"},
    {"near", 1, "j / 2"},
    {"near", 1, "2 * j"},
    {"near", 1, "j + SPAN"},
    {"near", 1, "(j + 32) % LENGTH"},
    {"near", 1, "$span - 1 - j"},
    {"near", 1, "$digit % LENGTH"},
    {"read", 3, "$source[$near]"},
    {"read", 3, "$gene"},
    {"line_store", 6, "$target[$home] = $value;\n"},
    {"line_store", 2, "$target[$home] += $source[$near];\n"},
    {"line_store", 2, "if ($any_test) $target[$home] = $value;\n"},
    {"line_store", 2, "$target[$home] = $target[$home] / 2 + $value;\nsum += $target[$home];\n"},
    {"line_store", 1, "$target[2 * j] = $value;\n$target[2 * j + 1] = $target[2 * j] / 2;\n"},
    {"line_store", 1, "count += $whole;\n$target[$home] = count;\n"},
    {"line_store", 1, "$target[j + 1] = $target[j] / 2 + $value;\n"},
    {"line_store", 2, "$target[$home] = $target[$near] / 2 + $value;\n"},
    {"line_store", 2, "$target[$near] = $value;\n"},
    {"line_store", 1, "if ($test) $target[filled++ % LENGTH] = $value;\n"},
    {"line_store", 1,
     "{\nint to = $near;\nE old = $target[j];\n$target[j] = $target[to];\n"
     "$target[to] = old;\n}\n"},
    {"grid_store", 4, "for (int k = 0; k < WIDTH; k++) grid[j][k] += k + $value;\n"},
    {"grid_store", 2, "grid[j][$slot] = $value;\nsum += grid[j][$slot];\n"},
    {"grid_store", 1,
     "if (j) for (int k = 1; k < WIDTH; k++)\n"
     "grid[j][k] = grid[j - 1][k - 1] / 2 + $value;\n"},
    {"grid_store", 1, "grid[$digit % SPAN][j % WIDTH] = $value;\n"},
    {"column_store", 3, "for (int k = 0; k < WIDTH; k++) columns[k][j] = k + $value;\n"},
    {"column_store", 1, "columns[1][j] = columns[$small % 2][j / 2] / 2 + $value;\n"},
    {"flat_store", 2, "for (int k = 0; k < WIDTH; k++) flat[j * WIDTH + k] += k + $value;\n"},
    {"flat_store", 1, "for (int k = 0; k < WIDTH; k++) flat[k * SPAN + j] = k + $value;\n"},
    {"flat_store", 2, "for (int k = 0; k <= WIDTH; k++) flat[j * WIDTH + k] = k + $value;\n"},
    {"flat_store", 1, "for (int k = 0; k < WIDTH; k++) flat[j + k] += $value;\n"},
    {"cell_store", 2, "cells[j].weight = $real;\ncells[j].tag += $whole;\n"},
    {"cell_store", 1, "cells[j] = (cell){$real, $whole, $real};\n"},
    {"cell_store", 1, "cells[j].level = cells[j + 1].weight + $leaf;\n"},
    {"cell_store", 1, "cells[j + $small % 2] = cells[j + $small % 2];\ncells[j].tag++;\n"},
    {"decode", 2, "bins[$slot]++;\n"},
    {"decode", 1, "bins[$slot] = j;\n"},
    {"decode", 1, "if (!bins[$slot]++) $add"},
    {"decode", 2,
     "{\nint job = $slot, machine = table[(job + bins[job] % 7) % 19] % 5;\n"
     "int start = bins[job] > ready[machine] ? bins[job] : ready[machine];\n"
     "bins[job] = ready[machine] = start + cost[machine][job % 4];\n}\n"},

    /* Bad indices. Most differ from pass to pass, so that only the first gives the right one. */
    {"fault", 3, "$accumulator += table[AT($digit + slip, 19)];\n"},
    {"fault", 2, "count += whole[AT((int)j % 6 - ($seldom ? slip + (int)j : 0), 6)];\n"},
    {"fault", 2, "sum += x[AT((int)j % n + slip, n)];\n"},
    {"fault", 2, "$target[AT((int)j + slip * (LENGTH - $span / 2) / 4, LENGTH)] = $value;\n"},
    {"fault", 2, "$inner\ntotal += real[AT(k % 20 + slip * ((int)j / 8), 20)];\n"},
    {"fault", 2, "hash += $digit;\ncount += table[AT((int)(hash % 19) + slip / 2, 19)];\n"},
    {"fault", 1, "if ($carried_test)\nsum += real[AT($digit + slip, 20)];\n"},
    {"fault", 1, "for (int k = table[AT($digit - slip, 19)]; k > 0; k--) count += k;\n"},
    {"fault", 2,
     "{\nint k = $digit, wanted = slip && $seldom ? -1 : 0;\n"
     "while (table[AT(k, 19)] != wanted) k++;\ncount += k;\n}\n"},
    {"fault", 1, "if (table[AT($digit + slip, 19)] == 18) $leave"},

    /* Bodies. A nest binds `risk` to a fault or to something harmless. */
    {"simple", 5, "$fold"},
    {"simple", 5, "$store"},
    {"simple", 2, "$work"},
    {"simple", 3, "$risk"},
    {"leave", 6, "break;\n"},
    {"leave", 2, "goto after$nest;\n"},
    {"leave", 1, "{\nscore[20] = sum;\nscore[21] = total + count;\nscore[22] = j;\nreturn;\n}\n"},
    {"exit", 3, "if ($seldom) $leave"},
    {"exit", 3, "if ($carried_seldom) $leave"},
    {"exit", 1, "if ($seldom) {\n$simple$leave}\n"},
    {"exit", 1, "{\nint d = $digit - 17;\nif (!d) $leave count += 1000 / d;\n}\n"},
    {"statement", 14, "$simple"},
    {"statement", 2, "if ($any_test) {\n$simple}\n"},
    {"statement", 2, "if ($any_test) {\n$simple} else {\n$simple}\n"},
    {"statement", 1,
     "switch ($digit % 5) {\ncase 0:;\n$simple break;\ncase 1:;\n$fold "
     "case 3:;\n$store break;\ndefault:\ncontinue;\n}\n"},
    {"statement", 2, "if ($any_test) continue;\n$simple"},
    {"body", 4, "$statement"},
    {"body", 5, "$statement$statement"},
    {"body", 1, "$statement$simple$simple"},
    {"body", 2, "$exit$statement"},
    {"body", 2, "$statement$exit"},
    {"body", 2, "$store$exit$simple"},
    {"body", 2, "$store$risk"},
    {"body", 2, "$risk$statement"},
    {"body", 1, "$risk$exit$risk"},

    /* Loops. Each declares j, or leaves it to its passes. */
    {"signed", 4, "int"},
    {"signed", 1, "short"},
    {"signed", 1, "long"},
    {"counter", 4, "$signed"},
    {"counter", 1, "unsigned"},
    {"counter", 1, "size_t"},
    {"step", 4, "1"},
    {"step", 1, "2"},
    {"step", 1, "3"},
    {"open_loop", 8, "$counter j;\nfor (j = 0; j < $limit; j += $step) {\n$body}\n"},
    {"open_loop", 2, "$signed j;\nfor (j = $small; j <= $limit - 1; j += $step) {\n$body}\n"},
    {"open_loop", 2, "$counter j;\nfor (j = 0; j != $limit; j++) {\n$body}\n"},
    {"open_loop", 2, "$signed j;\nfor (j = $limit - 1; j >= 0; j -= $step) {\n$body}\n"},
    {"open_loop", 2, "$counter j = $limit;\nwhile (j-- > 0) {\n$body}\n"},
    {"open_loop", 2, "$counter j = 0;\nif ($limit > 0) do {\n$body} while (++j < $limit);\n"},
    {"open_loop", 1, "$counter j;\nfor (j = 0; j < $limit && !($seldom); j++) {\n$body}\n"},
    {"open_loop", 1, "int j;\nfor (j = 0; j < $limit && !($carried_seldom); j++) {\n$body}\n"},
    {"open_loop", 1, "$counter j;\nfor (j = 0; j < $limit; j++) {\n$body if ($test) j++;\n}\n"},
    {"open_loop", 1, "int j, end = $limit;\nfor (j = 0; j < end; j++) {\n$body end -= $test;\n}\n"},
    {"open_loop", 2,
     "int j, odd = 1;\nfor (j = 0; j < $limit; j++, odd += 2) {\n"
     "$target[odd] = $value;\n$body}\nhash += odd;\n"},
    {"loop", 14, "$open_loop"},
    {"loop", 8, "$open_loop count += j;\n"},
    {"loop", 4, "for (int j = 0; j < $limit; j++) {\n$add}\n"},
    {"loop", 1, "for ($counter i = 1; i <= $limit; i++) {\nint j = i - 1;\n$body}\n"},
    {"loop", 1,
     "for (uint8_t i = 250; i != (uint8_t)(250 + $limit); i++) {\n"
     "int j = (uint8_t)(i - 250);\n$body}\n"},
    {"loop", 2,
     "for (const G *p = x; p < x + ($limit < n ? $limit : n); p++) {\n"
     "int j = p - x;\ntotal += *p * 0.1f;\n$body}\n"},
    {"loop", 2,
     "for (E *p = $target, *end = p + $limit; p != end; p++) {\n"
     "int j = p - $target;\n*p = $value;\n$body}\n"},
    /* Only an exit keeps these from the passes in which every index is bad. */
    {"loop", 2, "for (int j = 0; j < LENGTH + 70; j++) {\nif (j >= $limit) $leave$body}\n"},
    {"loop", 1,
     "for (int j = 0; j < $span + 70; j++) {\nif (j == $limit) $leave "
     "count += 1000 / ($limit - j) + 1000 / ($limit + 1 - j);\n$body}\n"},
    {"loop", 2,
     "int budget = $limit;\nfor (int j = 0; j < $span + 70; j++) {\n"
     "if ((budget -= 1 + (x[j % n] > 8)) < 0) $leave$body}\n"},
    {"loop", 2,
     "char marks[SPAN + 1] = {0};\nmarks[$limit] = 1;\n"
     "for (int j = 0; j < $span + 70; j++) {\nif (marks[j]) $leave$body}\n"},

    /* Nests, and the scalar code between them. */
    {"limit", 3, "$span"},
    {"limit", 2, "limit"},
    {"choose_limit", 3, "int limit = ((int)x[$small] + 6) * 11 % ($span + 1);\n"},
    {"choose_limit", 1, "int limit = x[$small] > 0 ? $span : $span / 2;\n"},
    {"choose_limit", 1, "int limit = (unsigned)count % ($span + 1);\n"},
    {"loops", 9, "$choose_limit$loop"},
    {"loops", 1, "$choose_limit if (x[$small] > 1) {\n$loop}\n"},
    {"loops", 2, "$choose_limit for (int lap = 0; lap < 2 + $small; lap++) {\n$loop$scalar}\n"},
    {"loops", 1, "for (int limit = $span; limit > 0; limit -= 1 + $span / 6) {\n$loop}\n"},
    {"scalar", 6, ""},
    {"scalar", 1, "$target[((int)x[$small] + 6) % LENGTH] += $target[0] / 2 + 1;\n"},
    {"scalar", 1, "{\nE old = $target[0];\n$target[0] = $target[SPAN];\n$target[SPAN] = old;\n}\n"},
    {"scalar", 1, "if ($target[SPAN / 2] > 1) sum *= 0.75;\n"},
    {"scalar", 1,
     "for (int i = 1; i < SPAN && i < 24; i++) {\nE moved = $target[i];\nint k = i;\n"
     "for (; k > 0 && $target[k - 1] > moved; k--) $target[k] = $target[k - 1];\n"
     "$target[k] = moved;\n}\n"},
    {"scalar", 1, "count += first_above(x, n, 8 + $small);\n"},
    {"runaway", 3, ""},
    {"runaway", 1, "for (int j = 0; x[AT(j, n)] < 20 && (slip > 6 || j < n - 1); j++) count++;\n"},

    /* The frame. */
    {"zero", 1, "0"},
    {"zero", 1, "-0.0"},
    {"helpers", 1,
     "typedef struct { float weight; short tag; double level; } cell;\n"
     "static const int table[19] = {7, 3, 12, 1, 18, 5, 9, 2, 14, 6, 11, 4, 16, 8, 13, 10, 17, "
     "15};\n"
     "static const short cost[5][4] = {{3, 1, 4, 1}, {5, 9, 2, 6}, {5, 3, 5}, {8, 9, 7}, {9, 3}};\n"
     "static int first_above(const G *x, int n, int bound)\n"
     "{\nfor (int j = 0; j < n; j++) if (x[j] > bound) return j;\nreturn -1;\n}\n"},
    {"scalars", 1,
     "double sum = $zero, other = -0.0;\nfloat total = $zero;\n"
     "R product = 1, least = 1e9f, last = 0, spare = 0;\n"
     "int count = 0, where = 0, filled = 0, slip = x[1] > 4 ? 1 + ((int)x[2] & 7) : 0;\n"
     "unsigned hash = 1;\n"},
    {"report_scalars", 1,
     "score[0] = sum;\nscore[1] = other;\nscore[2] = total;\nscore[3] = product;\n"
     "score[4] = least;\nscore[5] = last;\nscore[6] = count;\nscore[7] = where + 1000 * filled;\n"
     "score[8] = hash;\n"},
    {"declare_line", 1, "$type $array[$length] = {0};\n"},
    {"declare_line", 1, "$type $array[$length];\nmemset($array, 0, sizeof $array);\n"},
    {"declare_line", 3,
     "$type $array[$length];\n"
     "for (int i = 0; i < $length; i++) $array[i] = (int)x[i % n] + 6 + i % 5;\n"},
    {"declare_zeros", 1, "$type $array$shape = {0};\n"},
    {"report_array", 1, "for (int i = 0; i < $length; i++) score[$column] += (i + 1.5) * $item;\n"},
    /* A team need not fold each element, which would take minutes under Oclgrind. */
    {"report_long_array", 1,
     "for (int from = 0; from < $length; from += 50) {\ndouble part = 0;\n"
     "for (int i = from; i < from + 50 && i < $length; i++) part += (i + 1.5) * $item;\n"
     "score[$column] += part;\n}\n"},
};

const size_t loop_grammar_size = FITCL_COUNT_OF(loop_grammar);
