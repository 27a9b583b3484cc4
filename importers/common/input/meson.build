importers_sources += files('decompress.c', 'file.c', 'input.c', 'layer.c', 'member.c', 'utf16.c')

libarchive = dependency('libarchive', required: get_option('archives'))
liblzma = dependency('liblzma', required: get_option('archives'))
have_archives = libarchive.found() and liblzma.found()

if have_archives
  # The shared library brings libxml2, ICU and libstdc++, which cost every run 2 ms and 3.5 MiB. The static one
  # gives just the zip and tar readers.
  zip_and_tar = [libarchive.partial_dependency(compile_args: true, includes: true)]
  foreach name : ['archive', 'bz2', 'nettle']
    zip_and_tar += cc.find_library(name, static: true, required: false)
  endforeach
  if cc.links('''#include <archive.h>
      int main(void) { struct archive *a = archive_read_new();
                       return archive_read_support_format_tar(a) + archive_read_support_format_zip(a); }''',
      name: 'static libarchive', dependencies: [zip_and_tar, liblzma, zlib, zstd])
    libarchive = declare_dependency(dependencies: zip_and_tar)
  endif
  importers_sources += files('entries.c')
  importers_dependencies = [libarchive, liblzma] + importers_dependencies
endif
importers_dependencies += declare_dependency(compile_args: '-DHAVE_ARCHIVES=@0@'.format(have_archives.to_int()))
