#include "cli/settings/setting.h"

namespace kiln {

void declare_import_settings(SettingList& list) {
    const auto option = [](auto member) { return field(&CookSettings::import, member); };
    list.add("Reading models", Affects::reading,
             {
                 as_path(list_setting("root", "DIR", "Also look here for the files that models name; repeatable",
                                      option(&ImportOptions::roots))),
                 text_setting("model", "NAME", "Take just this one of the models that a file declares",
                              option(&ImportOptions::model)),
                 list_setting("anims", "GLOB", "Give an MD5 mesh the .md5anim files that match as clips; repeatable",
                              option(&ImportOptions::anims)),
                 text_setting("skin", "NAME", "Dress an MD3 or MD5 model in this skin and not in its default one",
                              option(&ImportOptions::skin)),
                 as_path(text_setting("lightmap-from", "FILE",
                                      "Take a VRML model's light maps from this second export of the same geometry",
                                      option(&ImportOptions::lightmap_from))),
             });
    list.add("Reading models", Affects::models,
             {
                 choice_setting("objects", "Merge a file's still objects into one, or make a model of each object",
                                field(&CookSettings::objects), {"keep", "merge", "split"}),
             });
}

}  // namespace kiln
