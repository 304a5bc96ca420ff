// A whole machine for Bochs, the one emulator at hand that has AVX-512. The boot sector loads the rest of the disk,
// turns on 64-bit mode and the vector registers, and calls replay(). DRAWS names the packed file.
    .set TABLES, 0x10000
    .section .boot, "awx"
    .globl _start, report, draws
    .code16
_start:
    cli
    xor %ax, %ax
    mov %ax, %ds
    in $0x92, %al // the address line past 1 MB
    or $2, %al
    out %al, $0x92
    lgdt descriptors
    mov $1, %eax
    mov %eax, %cr0
    ljmp $8, $protected

    .code32
protected:
    mov $16, %ax
    mov %ax, %ds
    mov %ax, %es
    mov %ax, %ss
    mov $0x400000, %edi
    mov $1, %ebx
next_sector: // from the first ATA disk, by its number in %ebx
    mov $0x1f2, %dx
    mov $1, %al
    out %al, %dx
    lea 0xe0000000(%ebx), %eax
    .rept 4
    inc %dx
    out %al, %dx
    shr $8, %eax
    .endr
    inc %dx
    mov $0x20, %al
    out %al, %dx
1:  in %dx, %al
    test $8, %al
    jz 1b
    mov $0x1f0, %dx
    mov $256, %ecx
    rep insw
    inc %ebx
    cmp $image_end, %edi
    jb next_sector

    movl $TABLES + 0x1003, TABLES // the first gigabyte maps to itself, in one page
    movl $0, TABLES + 4
    movl $0x83, TABLES + 0x1000
    movl $0, TABLES + 0x1004
    mov $TABLES, %eax
    mov %eax, %cr3
    mov $0x40620, %eax // large pages, SSE and XSAVE
    mov %eax, %cr4
    mov $0xc0000080, %ecx
    rdmsr
    or $0x100, %eax // long mode
    wrmsr
    mov $0x80000023, %eax
    mov %eax, %cr0
    ljmp $24, $long_mode

    .code64
long_mode:
    mov $0x400000, %rsp
    xor %ecx, %ecx
    xor %edx, %edx
    mov $0xe7, %eax // the state of SSE, AVX and AVX-512
    xsetbv
    call replay
    mov $shutdown, %esi
    mov $8, %ecx
    mov $0x8900, %dx
    rep outsb
    hlt

report:
    mov %edi, %eax
    out %al, $0xe9
    ret

shutdown:
    .ascii "Shutdown"
descriptors: // the unused first entry holds the table's own size and place
    .word 31
    .long descriptors
    .word 0
    .quad 0x00cf9a000000ffff, 0x00cf92000000ffff, 0x00af9a000000ffff
    .org 510
    .word 0xaa55

    .section .draws, "awx"
    .balign 4096
draws:
    .incbin DRAWS
    .quad 0
