# Montgomery's products and powers for odd moduli of up to 8,192 bits.
#
#   run   takes the steps in `script`, up to a `finish`
#
# A number has signed limbs of radix 2^13, one to a word. Ten quadwords make a block of 520 bits.
# A step is a quadword: the address of a routine, and its arguments FIRST, SECOND and THIRD. The PPU
# lays the steps out (src/backend/arch/cell/modular), so no routine here knows a number's length.
#
# Limbs and the digit of `look_up` are secret, and no branch or address depends on them. `run`
# overwrites every register. All that it stores is in .bss, which the driver wipes.

    .include "hints.inc"

    .equ ZERO, 0
    .equ LIMB_MASK, 1
    .equ BIAS, 2
    .equ SHIFT, 3                   # 3: shuffles that move limbs up by one, two and three lanes
    .equ SPLAT, 6                   # 4: shuffles that spread the low half of one lane
    .equ CURSOR, 10                 # the address of the next step
    .equ STEP, 11
    .equ FIRST, 12
    .equ SECOND, 13
    .equ THIRD, 14
    .equ CALLER, 15
    .equ PLAN, 16
    .equ TIMES, 17
    .equ DOUBLING, 18
    .equ LAST_HIGH, 19              # what the two rounds of the last `carry` passed on
    .equ LAST_CARRY, 20
    .equ sum, 21                    # 11: the open columns, which are sum + 2^13 (HIGH - BIAS)
    .equ HIGH, 32                   # 11
    .equ SPARE, 43                  # 6
    .equ LEFT, 49                   # 16: quadwords of the left factor
    .equ RIGHT, 65                  # 10: and of the right one
    .equ ROW, 75                    # two banks of 10: limbs of RIGHT, each in all lanes
    .equ WINDOW, 95                 # two banks of 16: LEFT, shifted

    .equ block_bytes, 160
    .equ number_bytes, 16 * block_bytes
    .equ entries, 32
    .equ script_steps, 1024
    .equ plan_steps, 4096

    .include "modular_columns.inc"

    .global run, call, return, copy, look_up, finish
    .global modulus, inverse, value, other, low, quotient, radix, script, table, plans
    .global block_bytes, number_bytes, entries, script_steps, plan_steps
    # For the tests.
    .global sum

    .section .bss
    .balign 16
    .space  16                      # the guard columns read these zeros below the modulus
    .irp number, modulus, inverse, value, other, low, quotient, radix
\number: .space number_bytes
    .endr
script: .space 16 * script_steps
table:  .space entries * number_bytes
plans:  .space 16 * plan_steps

    .section .rodata
    .balign 16
shuffles:
    .irp lanes, 1, 2, 3
    .irp lane, 0, 1, 2, 3
    .long   0x00010203 + 0x04040404 * (4 + \lane - \lanes)
    .endr
    .endr
    .irp lane, 0, 1, 2, 3
    .fill   4, 4, 0x80800203 + 0x0404 * \lane
    .endr
    .text

.macro take_arguments label
    hinted_target \label
    rotqbyi $(FIRST), $(STEP), 4
    rotqbyi $(SECOND), $(STEP), 8
    rotqbyi $(THIRD), $(STEP), 12
.endm

.macro next_step
    lqd     $(STEP), 0($(CURSOR))
    ai      $(CURSOR), $(CURSOR), 16
    bi      $(STEP)
.endm

run:
    il      $(ZERO), 0
    il      $(LIMB_MASK), 8191
    ilhu    $(BIAS), 0xfe00
    iohl    $(BIAS), 0x1000         # 2^12 - 2^25
    .irp r, 0,1,2,3,4,5,6
    lqa     $(SHIFT + \r), shuffles + 16 * \r
    .endr
    .irp k, 1,2,3,4,5,6,7,8,9,10
    il      $(sum + \k), 0
    ori     $(HIGH + \k), $(BIAS), 0
    .endr
    ila     $(CURSOR), script
    next_step

finish:
    stop    0x2000

# Takes the steps at FIRST, up to a `return`, SECOND times. Calls do not nest.
    take_arguments call
    ori     $(CALLER), $(CURSOR), 0
    ori     $(CURSOR), $(FIRST), 0
    ori     $(PLAN), $(FIRST), 0
    ori     $(TIMES), $(SECOND), 0
    next_step

return:
    ceqi    $(FIRST), $(TIMES), 1
    ai      $(TIMES), $(TIMES), -1
    selb    $(CURSOR), $(PLAN), $(CALLER), $(FIRST)
    next_step

# Copies THIRD blocks from FIRST to SECOND.
    take_arguments copy
1:
    .irp k, 0,1,2,3,4,5,6,7,8,9
    lqd     $(LEFT + \k), 16 * \k($(FIRST))
    .endr
    .irp k, 0,1,2,3,4,5,6,7,8,9
    stqd    $(LEFT + \k), 16 * \k($(SECOND))
    .endr
    ai      $(FIRST), $(FIRST), block_bytes
    ai      $(SECOND), $(SECOND), block_bytes
    ai      $(THIRD), $(THIRD), -1
    brnz    $(THIRD), 1b
    next_step

    .equ DIGIT, ROW
    .equ INDEX, ROW + 1             # both count from -entries
    .equ IS_WANTED, ROW + 2
    .equ ENTRY, ROW + 3
    .equ STRIDE, ROW + 4
    .equ SOURCE, ROW + 5
    .equ TARGET, ROW + 6

# Reads SECOND blocks of every entry of `table`, and writes those of entry FIRST to `other`.
    take_arguments look_up
    shufb   $(DIGIT), $(FIRST), $(FIRST), $(SPLAT)
    il      $(STRIDE), number_bytes
    ila     $(SOURCE), table
    ila     $(TARGET), other
    ai      $(DIGIT), $(DIGIT), -entries
1:
    hbrr    3f, 2f
    il      $(INDEX), -entries
    ori     $(ENTRY), $(SOURCE), 0
    .irp k, 0,1,2,3,4,5,6,7,8,9
    lqd     $(LEFT + \k), 16 * \k($(SOURCE))
    .endr
    paired
2:
    a       $(ENTRY), $(ENTRY), $(STRIDE)
    ceq     $(IS_WANTED), $(INDEX), $(DIGIT)
    ai      $(INDEX), $(INDEX), 1
    .irp k, 0,1,2,3,4,5,6,7,8,9
    paired
    selb    $(RIGHT + \k), $(RIGHT + \k), $(LEFT + \k), $(IS_WANTED)
    lqd     $(LEFT + \k), 16 * \k($(ENTRY))
    .endr
3:
    brnz    $(INDEX), 2b
    .irp k, 0,1,2,3,4,5,6,7,8,9
    stqd    $(RIGHT + \k), 16 * \k($(TARGET))
    .endr
    ai      $(SECOND), $(SECOND), -1
    ai      $(SOURCE), $(SOURCE), block_bytes
    ai      $(TARGET), $(TARGET), block_bytes
    brnz    $(SECOND), 1b
    next_step
