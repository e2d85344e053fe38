/* Collects the constants and structs of a host header from the Interface, and chooses its language
 * from the file's name. */
#include "base/path.h"
#include "mapping/interface/entry.h"
#include "mapping/interface/resource.h"
#include "report/host/host.h"

#include <string.h>

void host_add_constant(Host *host, const char *subject, const char *what, uint32_t value)
{
    Context *context = host->context;
    const Name *key = name_format(context, "%s %s %u", subject, what, value);
    if (map_get(&host->values, key))
        return;
    map_put(context, &host->values, key, key);
    const char *name =
        string_format(context, "%s%s_%s", host->prefix, host_identifier(context, subject), what);
    name = host_claim_name(host, &host->names, host_upper_case(context, name));
    VEC_PUSH(context, &host->constants, (HostConstant){name, value});
}

static void add_vertex_inputs(Host *host, const Entry *entry)
{
    VEC_FOR (i, &entry->varyings) {
        const Varying *varying = entry->varyings.items[i];
        if (varying->point == SIG_VERTEX_IN && varying->location.reason)
            host_add_constant(host, varying_label(varying), "LOCATION", varying->location.value);
    }
}

/* A node's input record gets a struct, since the application supplies it if a work graph starts at
 * that node. */
static void add_node_input(Host *host, const Entry *entry)
{
    const NodePort *input = entry->node ? entry->node->input : NULL;
    if (!input || !input->record)
        return;
    const Layout *layout = node_record_layout(host->layouts, input->record);
    const char *name = host_identifier(host->context, entry->name->text);
    host_add_buffer(host, string_format(host->context, "%s_input", name),
                    string_format(host->context, "A record for the node %s, laid out as %s", name,
                                  layout->rule),
                    layout);
}

static bool has_struct(const Resource *resource)
{
    return resource->layout && resource->origin != ORIGIN_COUNTER &&
           !type_is_family(type_innermost(resource->type), FAMILY_BYTES);
}

static void add_resource(Host *host, const Resource *resource)
{
    const char *name = resource->name->text;
    if (resource->binding.reason) {
        host_add_constant(host, name, "SET", resource->set.value);
        host_add_constant(host, name, "BINDING", resource->binding.value);
    }
    if (resource->binding.reason && resource->count > 1)
        host_add_constant(host, name, "COUNT", resource->count);
    if (!has_struct(resource))
        return;
    bool repeats = resource->layout->type->kind == TYPE_ARRAY;
    host_add_buffer(host, name,
                    string_format(host->context, "%s %s %s, laid out as %s",
                                  repeats ? "An element of the" : "The",
                                  resource_kind_name(resource->kind),
                                  host_identifier(host->context, name), resource->layout->rule),
                    resource->layout);
}

void host_describe(Host *host, const Modules *modules)
{
    VEC_FOR (i, modules) {
        const Interface *interface = modules->items[i].interface;
        host->layouts = interface->layouts;
        VEC_FOR (j, &interface->entries) {
            add_vertex_inputs(host, interface->entries.items[j]);
            add_node_input(host, interface->entries.items[j]);
        }
        VEC_FOR (j, &interface->resources) {
            if (resource_is_listed(interface->resources.items[j]))
                add_resource(host, interface->resources.items[j]);
        }
        VEC_FOR (j, &interface->constants) {
            const SpecConstant *constant = interface->constants.items[j];
            host_add_constant(host, constant->name->text, "CONSTANT_ID", constant->id);
        }
    }
}

void host_header(Context *context, const Modules *modules, const char *path, Text *text)
{
    const char *name = path ? path_name(path) : "shader";
    const char *dot = strrchr(name, '.');
    if (dot && ascii_equal_any_case(dot, ".rs"))
        host_write_rust(context, modules, text);
    else
        host_write_c(context, modules, path_without_ending(context, name), text);
}
