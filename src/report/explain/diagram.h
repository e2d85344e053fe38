/* The drawings of an explanation's page. */
#pragma once

#include "report/explain/explanation.h"

/* The stages' ports, and the wires between them. */
void draw_stages(Text *page, const Explanation *explanation);
/* A buffer as rows of 16 bytes. */
void draw_bytes(Text *page, const ExplainedItem *item);
/* The CSS classes that give an item its colour. */
const char *item_classes(const ExplainedItem *item);
