/* Keeps explanations short: a report gives each reason in full once, as "because ... (rule 3)", and
 * after that cites it by number. */
#include "report/explain/explanation.h"

const char *cite(Context *context, Citations *citations, Reason reason)
{
    uint8_t *number = &citations->numbers[reason];
    if (*number)
        return string_format(context, "by rule %u", *number);
    *number = ++citations->count;
    return string_format(context, "because %s (rule %u)", reason_sentence(reason), *number);
}

static const char *list_of_rules(Context *context, const Words *numbers)
{
    Text text = {.context = context};
    text_append(&text, numbers->count > 1 ? "by rules " : "by rule ");
    VEC_FOR (i, numbers)
        text_format(&text, "%s%u",
                    !i                       ? ""
                    : i + 1 < numbers->count ? ", "
                                             : " and ",
                    numbers->items[i]);
    return text_string(&text);
}

Strings cite_facts(Context *context, Citations *citations, const ExplainedItem *item)
{
    Strings lines = {0};
    Words known = {0};
    VEC_FOR (i, &item->facts) {
        const Fact *fact = &item->facts.items[i];
        if (fact->is_in_outcome && citations->numbers[fact->reason])
            VEC_PUSH(context, &known, citations->numbers[fact->reason]);
        else
            VEC_PUSH(context, &lines,
                     string_format(context, "%s, %s", fact->what,
                                   cite(context, citations, fact->reason)));
    }
    if (known.count)
        VEC_PUSH(context, &lines,
                 string_format(context, "%s%s", lines.count ? "and " : "",
                               list_of_rules(context, &known)));
    return lines;
}
