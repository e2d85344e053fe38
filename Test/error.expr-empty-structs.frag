// Empty structs have no components, but a type cannot hold any number of them.
struct Nothing {};
struct Many { Nothing items[256]; };
struct Endless { Many rows[256]; };

void main() {}
