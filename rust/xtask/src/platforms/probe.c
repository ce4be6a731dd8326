// Loads the library that is named, and looks up its entry point and all that it imports. Wine loads a library
// whose imports it lacks, so loading alone shows too little.
#include <stdio.h>
#include <windows.h>

int main(int count, char **arguments) {
    char *base = count == 2 ? (char *)LoadLibraryA(arguments[1]) : NULL;
    if (!base || !GetProcAddress((HMODULE)base, "gdext_rust_init")) {
        printf("It does not load, or has no entry point: error %lu\n", GetLastError());
        return 1;
    }
    IMAGE_NT_HEADERS *headers = (void *)(base + ((IMAGE_DOS_HEADER *)base)->e_lfanew);
    IMAGE_IMPORT_DESCRIPTOR *from =
        (void *)(base + headers->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_IMPORT].VirtualAddress);
    int found = 0, missing = 0;
    for (; from->Name; from++) {
        HMODULE other = LoadLibraryA(base + from->Name);
        for (ULONGLONG *entry = (void *)(base + from->OriginalFirstThunk); *entry; entry++) {
            int has_name = !IMAGE_SNAP_BY_ORDINAL(*entry);
            char *name = has_name ? (char *)((IMAGE_IMPORT_BY_NAME *)(base + *entry))->Name
                                  : (char *)IMAGE_ORDINAL(*entry);
            if (GetProcAddress(other, name)) {
                found++;
            } else {
                missing++;
                printf("%s lacks %s\n", base + from->Name, has_name ? name : "an ordinal");
            }
        }
    }
    printf("%d imports are resolved, and %d are not\n", found, missing);
    return missing > 0 || found == 0;
}
