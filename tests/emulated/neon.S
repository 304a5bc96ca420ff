// A Linux process for qemu-user, with nothing under it. DRAWS names the packed file.
    .text
    .globl _start, report, draws
_start:
    bl replay
    mov x0, #0
    mov x8, #93 // exit
    svc #0

report:
    str x0, [sp, #-16]!
    mov x0, #1
    mov x1, sp
    mov x2, #1
    mov x8, #64 // write
    svc #0
    add sp, sp, #16
    ret

    .section .draws, "awx"
    .balign 4096
draws:
    .incbin DRAWS
    .quad 0
