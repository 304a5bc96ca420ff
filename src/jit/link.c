/* A kernel calls nothing outside itself, so linking it is only to put its sections end to end and fill in the distances
 * between them. That is why the library can run cached code without loading LLVM. */
#include "jit/machine.h"

#include <elf.h>
#include <string.h>

typedef struct object {
    const unsigned char *bytes;
    const Elf64_Shdr *sections;
    size_t section_count;
    size_t *offsets; /* of each section in the code */
    const Elf64_Sym *first_global, *symbols_end;
    const char *symbol_names;
} object;

typedef struct linker {
    ir_shader *shader;
    object *objects;
    size_t object_count;
    machine_code code;
} linker;

static uint32_t with_field(uint32_t word, int64_t value, unsigned shift, unsigned width) {
    return word | ((uint32_t)value & ((1U << width) - 1)) << shift;
}

/* The word at `place`, which refers to `target`. */
static uint32_t relocated(const linker *self, uint32_t type, uint32_t word, int64_t place, int64_t target) {
    int64_t pages = target / 4096 - place / 4096;
    switch (type) {
    case R_X86_64_PC32:
    case R_X86_64_PLT32:
    case R_AARCH64_PREL32: return (uint32_t)(target - place);
    case R_AARCH64_CALL26:
    case R_AARCH64_JUMP26: return with_field(word, (target - place) / 4, 0, 26);
    case R_AARCH64_ADR_PREL_PG_HI21: return with_field(with_field(word, pages, 29, 2), pages >> 2, 5, 19);
    case R_AARCH64_ADD_ABS_LO12_NC:
    case R_AARCH64_LDST8_ABS_LO12_NC: return with_field(word, target, 10, 12);
    case R_AARCH64_LDST16_ABS_LO12_NC: return with_field(word, target >> 1, 10, 11);
    case R_AARCH64_LDST32_ABS_LO12_NC: return with_field(word, target >> 2, 10, 10);
    case R_AARCH64_LDST64_ABS_LO12_NC: return with_field(word, target >> 3, 10, 9);
    case R_AARCH64_LDST128_ABS_LO12_NC: return with_field(word, target >> 4, 10, 8);
    default: ir_fail(self->shader, NACRE_ERROR_SYSTEM, "internal compiler error: relocation of type %u", type);
    }
}

static const void *contents_of(const object *own, size_t section) {
    return own->bytes + own->sections[section].sh_offset;
}

static size_t place_of(const object *own, const Elf64_Sym *symbol) {
    return own->offsets[symbol->st_shndx] + symbol->st_value;
}

static size_t find_global(const linker *self, const char *name) {
    for (const object *own = self->objects; own < self->objects + self->object_count; own++)
        for (const Elf64_Sym *symbol = own->first_global; symbol < own->symbols_end; symbol++)
            if (symbol->st_shndx != SHN_UNDEF && strcmp(own->symbol_names + symbol->st_name, name) == 0)
                return place_of(own, symbol);
    ir_fail(self->shader, NACRE_ERROR_SYSTEM, "internal compiler error: the code calls %s", name);
}

static void relocate(const linker *self, const object *own, size_t section) {
    const Elf64_Shdr *header = &own->sections[section];
    const Elf64_Rela *entries = contents_of(own, section);
    const Elf64_Sym *symbols = contents_of(own, header->sh_link);
    for (const Elf64_Rela *entry = entries; entry < entries + header->sh_size / sizeof *entry; entry++) {
        const Elf64_Sym *symbol = symbols + ELF64_R_SYM(entry->r_info);
        size_t place = own->offsets[header->sh_info] + entry->r_offset;
        size_t target = symbol->st_shndx == SHN_UNDEF ? find_global(self, own->symbol_names + symbol->st_name)
                                                      : place_of(own, symbol);
        uint32_t word = 0;
        memcpy(&word, self->code.bytes + place, sizeof word);
        word = relocated(self, ELF64_R_TYPE(entry->r_info), word, (int64_t)place, (int64_t)target + entry->r_addend);
        memcpy(self->code.bytes + place, &word, sizeof word);
    }
}

static bool is_loaded(const Elf64_Shdr *section) {
    return section->sh_type == SHT_PROGBITS && section->sh_flags & SHF_ALLOC;
}

/* Gives its sections their places after those of the objects before it. */
static object read_object(linker *self, const unsigned char *bytes) {
    const Elf64_Ehdr *header = (const Elf64_Ehdr *)bytes;
    object own = {bytes, (const Elf64_Shdr *)(bytes + header->e_shoff), header->e_shnum,
                  .offsets = IR_NEW(self->shader, size_t, header->e_shnum)};
    const char *section_names = contents_of(&own, header->e_shstrndx);
    for (size_t i = 0; i < own.section_count; i++) {
        const Elf64_Shdr *section = &own.sections[i];
        if (is_loaded(section)) {
            own.offsets[i] = ROUND_UP(self->code.size, MAX_OF(section->sh_addralign, 1));
            self->code.size = own.offsets[i] + section->sh_size;
        } else if (section->sh_type == SHT_SYMTAB) {
            const Elf64_Sym *symbols = contents_of(&own, i);
            own.first_global = symbols + section->sh_info;
            own.symbols_end = symbols + section->sh_size / sizeof *symbols;
            own.symbol_names = contents_of(&own, section->sh_link);
        } else if (strcmp(section_names + section->sh_name, ".debug_line") == 0) {
            self->code.dwarf_lines = contents_of(&own, i);
        }
    }
    return own;
}

static void load_object(const linker *self, const object *own) {
    for (size_t i = 0; i < own->section_count; i++)
        if (is_loaded(&own->sections[i]))
            memcpy(self->code.bytes + own->offsets[i], contents_of(own, i), own->sections[i].sh_size);
    for (size_t i = 0; i < own->section_count; i++)
        if (own->sections[i].sh_type == SHT_RELA && is_loaded(&own->sections[own->sections[i].sh_info]))
            relocate(self, own, i);
}

machine_code machine_link(ir_shader *shader, const unsigned char *const *objects, size_t count) {
    linker self = {shader, IR_NEW(shader, object, count), count, {0}};
    for (size_t i = 0; i < count; i++)
        self.objects[i] = read_object(&self, objects[i]);
    self.code.bytes = ir_alloc(shader, self.code.size, 1);
    for (size_t i = 0; i < count; i++)
        load_object(&self, &self.objects[i]);
    self.code.entry = find_global(&self, KERNEL_NAME);
    return self.code;
}
