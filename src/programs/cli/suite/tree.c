/* Lists the files under a folder. Links to folders are followed, but no folder is searched twice,
 * so links that loop do no harm. */

#include "programs/cli/suite/suite.h"

#include <stdlib.h>

typedef struct {
    const char *root;
    FileTree tree;
    HashMap visited;  /* the identities of folders */
    StringList links; /* to folders; followed last, so that a folder gets its real name */
} TreeWalk;

typedef struct {
    TreeWalk *walk;
    const char *prefix;
} FolderListing;

/* Marks the folder as visited, and returns false if it was already. */
static bool mark_visited(TreeWalk *walk, FileFacts folder)
{
    uint64_t identity = hash_identity(folder);
    bool is_new = !hash_map_get(&walk->visited, identity);
    hash_map_put(&walk->visited, identity, 1);
    return is_new;
}

/* Marks the root and every folder above it, since a link to any of them would form a loop. */
static void mark_root_and_above(TreeWalk *walk)
{
    String path = {0};
    string_print(&path, "%s", walk->root);
    while (mark_visited(walk, platform_examine(path.bytes)))
        string_print(&path, "/..");
    string_free(&path);
}

static void leave_out(TreeWalk *walk, const char *name, const char *reason)
{
    string_print(&walk->tree.left_out, "%s: left out, for %s\n", name, reason);
}

static void visit(void *user, const char *entry);

static void search_folder(TreeWalk *walk, const char *name, const char *path)
{
    char *prefix = format_new("%s/", name);
    if (!platform_list(path, visit, &(FolderListing){walk, prefix})) {
        leave_out(walk, name, "the folder cannot be listed");
        list_add(&walk->tree.unseen, format_new("%s", name));
    }
    free(prefix);
}

static void visit(void *user, const char *entry)
{
    const FolderListing *listing = user;
    TreeWalk *walk = listing->walk;
    if (entry[0] == '.')
        return;
    char *name = format_new("%s%s", listing->prefix, entry);
    char *path = format_new("%s/%s", walk->root, name), *target = platform_follow_link(path);
    FileFacts facts = platform_examine(path);
    StringList *list = facts.kind == FILE_REGULAR            ? &walk->tree.files
                       : facts.kind == FILE_MISSING          ? &walk->tree.unseen
                       : facts.kind == FILE_FOLDER && target ? &walk->links
                                                             : NULL;
    if (list) {
        list_add(list, format_new("%s", name));
    } else if (facts.kind == FILE_FOLDER) {
        mark_visited(walk, facts);
        search_folder(walk, name, path);
    }
    free(target);
    free(path);
    free(name);
}

static void follow(TreeWalk *walk, const char *name)
{
    char *path = format_new("%s/%s", walk->root, name);
    FileFacts facts = platform_examine(path);
    if (!facts.number) {
        leave_out(walk, name, "this file system cannot show whether the link loops");
        list_add(&walk->tree.unseen, format_new("%s", name));
    } else if (mark_visited(walk, facts)) {
        search_folder(walk, name, path);
    } else {
        leave_out(walk, name, "it links to a folder that is already searched, or holds the tree");
    }
    free(path);
}

FileTree file_tree_list(const char *root)
{
    TreeWalk walk = {.root = root};
    mark_root_and_above(&walk);
    walk.tree.exists = platform_list(root, visit, &(FolderListing){&walk, ""});
    while (walk.links.count) {
        StringList links = walk.links;
        walk.links = (StringList){0};
        list_sort(&links);
        for (size_t i = 0; i < links.count; i++)
            follow(&walk, links.items[i]);
        list_free(&links);
    }
    hash_map_free(&walk.visited);
    list_sort(&walk.tree.files);
    return walk.tree;
}

void file_tree_free(FileTree *tree)
{
    list_free(&tree->files);
    list_free(&tree->unseen);
    string_free(&tree->left_out);
}
