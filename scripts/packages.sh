# shellcheck shell=bash
# What each job needs, by Debian's package names, and how to get it. The caller sets $root.
: "${root:?}"
venv=$root/build/venv

say() {
    echo "run.sh: $*" >&2
}

# Runs a command, and shows what it printed only if it fails.
quietly() {
    local printed
    printed=$("$@" 2>&1 </dev/null) && return
    echo "$printed" >&2
    return 1
}

has_command() {
    command -v "$1" >/dev/null
}

has_file() {
    local pattern
    for pattern; do compgen -G "$pattern" >/dev/null && return; done
    return 1
}

has_header() {
    has_file {/usr,/usr/local}/include/{,stb/}"$1"
}

# Looks for what a package brings, so that it also works where there is no dpkg.
has_package() {
    case $1 in
    libc6-dev) has_header stdio.h ;;
    libstb-dev) has_header stb_easy_font.h ;;
    libcglm-dev) has_header cglm/cglm.h ;;
    libvulkan-dev) pkg-config --exists vulkan ;;
    libpng-dev) pkg-config --exists libpng ;;
    libjansson-dev) pkg-config --exists jansson ;;
    libexpat1-dev) pkg-config --exists expat ;;
    zlib1g-dev) pkg-config --exists zlib ;;
    liblz4-dev) pkg-config --exists liblz4 ;;
    libglfw3-dev) pkg-config --exists glfw3 ;;
    libgl-dev) pkg-config --exists gl ;;
    libgl1-mesa-dri) has_file '/usr/lib/*/dri/swrast_dri.so' ;;
    libcmocka-dev) pkg-config --exists cmocka ;;
    libclang-rt-dev) has_file "$(clang -print-runtime-dir)/libclang_rt.fuzzer*" ;;
    mesa-vulkan-drivers) has_file '/usr/share/vulkan/icd.d/lvp_icd*' ;;
    vulkan-validationlayers) has_file '/usr/share/vulkan/explicit_layer.d/*khronos_validation*' ;;
    ca-certificates) has_file '/etc/ssl/certs/*' ;;
    python3-venv) /usr/bin/python3 -c 'import ensurepip' ;;
    python3-pil) /usr/bin/python3 -c 'import PIL' ;;
    python3-*) /usr/bin/python3 -c "import ${1#python3-}" ;;
    gcc-mingw-w64-x86-64-win32) has_command x86_64-w64-mingw32-gcc ;;
    libz-mingw-w64-dev) has_file /usr/x86_64-w64-mingw32/include/zlib.h ;;
    wine64*) has_file "/usr/lib/wine/$1" ;;
    dpkg-dev) has_command dpkg-shlibdeps ;;
    groff-base) has_command groff ;;
    librsvg2-bin) has_command rsvg-convert ;;
    ninja-build) has_command ninja ;;
    pkgconf) has_command pkg-config ;;
    time) [ -x /usr/bin/time ] ;;
    xvfb) has_command Xvfb ;;
    *) has_command "$1" ;;
    esac 2>/dev/null
}

apt_get() {
    local sudo=()
    [ "$EUID" = 0 ] || sudo=(sudo)
    quietly "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=300 "$@"
}

install_packages() {
    local package missing=()
    for package; do has_package "$package" || missing+=("$package"); done
    [ ${#missing[@]} != 0 ] || return 0
    if ! has_command apt-get || { [ "$EUID" != 0 ] && ! has_command sudo; }; then
        say "please install these, named as in Debian: ${missing[*]}"
        exit 1
    fi
    say "installing ${missing[*]}"
    # One unreachable source fails the update, and the others may still have all that is needed.
    apt_get update || true
    apt_get install -y --no-install-recommends "${missing[@]}"
}

# Puts a program from PyPI, given as NAME==VERSION, on the PATH.
install_from_pypi() {
    PATH=$PATH:$venv/bin
    has_file "$venv/lib/*/site-packages/${1/==/-}.dist-info" && return
    install_packages python3-venv ca-certificates
    say "installing $1 from PyPI into build/venv"
    quietly /usr/bin/python3 -m venv "$venv"
    quietly "$venv/bin/pip" install "$1"
}

build_packages=(gcc libc6-dev cmake ninja-build pkgconf glslc libvulkan-dev libpng-dev
    libjansson-dev libexpat1-dev zlib1g-dev liblz4-dev libcglm-dev libglfw3-dev libstb-dev)
gpu_test_packages=(libcmocka-dev mesa-vulkan-drivers vulkan-validationlayers)
windows_packages=(gcc-mingw-w64-x86-64-win32 libz-mingw-w64-dev dpkg-dev)
# Without the preloader, a process now and then finds its heap where Wine must map a page.
wine_packages=(wine wine64 wine64-preloader)

install_for_program() {
    local word packages=("${build_packages[@]}")
    has_file {/etc,/usr/share,/usr/local/share}/vulkan/icd.d/'*.json' ||
        packages+=(mesa-vulkan-drivers)
    for word; do
        case ${word,,} in *.mp4 | *.webm | *.gif) packages+=(ffmpeg) && break ;; esac
    done
    install_packages "${packages[@]}"
}

install_for_tests() {
    install_packages "${build_packages[@]}" "${gpu_test_packages[@]}" \
        clang clang-format clang-tidy libclang-rt-dev shellcheck python3-venv ca-certificates \
        python3-pytest python3-numpy python3-pil python3-matplotlib ffmpeg parallel groff-base librsvg2-bin \
        libgl-dev libgl1-mesa-dri \
        xvfb xdotool zsh fish g++ git file "${windows_packages[@]}" "${wine_packages[@]}"
    install_from_pypi ruff==0.17.8
}

install_for_drivers() {
    install_packages "${build_packages[@]}" "${gpu_test_packages[@]}"
}

install_for_windows() {
    install_packages "${build_packages[@]}" "${windows_packages[@]}"
}

install_for_wine() {
    install_packages "${build_packages[@]}" "${windows_packages[@]}" "${wine_packages[@]}" \
        mesa-vulkan-drivers python3-venv ca-certificates python3-pytest python3-numpy python3-pil \
        python3-matplotlib ffmpeg parallel librsvg2-bin xvfb xdotool
}

install_for_benchmark() {
    local packages=(python3-numpy python3-pil)
    case $1 in
    pictures) packages+=(love xvfb xauth) ;;
    rays) packages+=(povray) ;;
    meshes | simplify) packages+=(blender) ;;
    loading) packages+=(time python3-meshio python3-gemmi) ;;
    embedding | indexes) packages+=(libcmocka-dev) ;;
    outputs) packages+=(ffmpeg librsvg2-bin) ;;
    window | soak) packages+=(xvfb xdotool vulkan-validationlayers) ;;
    esac
    install_packages "${packages[@]}"
    [[ $1 != meshes && $1 != python && $1 != soak ]] || install_from_pypi pysplashsurf==0.14.1.0
    [[ $1 != python && $1 != soak ]] || quietly "$venv/bin/pip" install "$root"
}
