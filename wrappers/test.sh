#!/usr/bin/env bash
# Test the wrappers on a real Galaxy, which is installed under .cache/galaxy and listens on loopback only.
# Needs uv, Python 3.11 or 3.12, and `pathsieve` on the PATH; for the browser, playwright and chromium.
set -euo pipefail

USAGE="usage: $0 lint | usual | all | serve | tool NAME...
  lint   check the wrappers and workflows, with no server
  usual  click through the usual forms in a browser, and test the workflow that validates
  all    the same, with every wrapper's tests and every workflow's
  serve  keep a server up, to try the forms, until Ctrl-C
  tool   run the tests of the named tools, or of workflows named by their file"
WRAPPERS=$(cd "$(dirname "$0")" && pwd)
CACHE=$(dirname "$WRAPPERS")/.cache/galaxy
RUN=$CACHE/run
ADDRESS=127.0.0.1:${GALAXY_PORT:-18080}
URL=http://$ADDRESS
export PLANEMO_GLOBAL_WORKSPACE=$CACHE/workspace
unset PYTHONDONTWRITEBYTECODE  # or every job would compile Galaxy's modules again

install() {  # FOLDER REQUIREMENT
    [ -e "$CACHE/$1/$2" ] && return
    uv venv --quiet --clear --python '>=3.11,<3.13' "$CACHE/$1"
    # Not every index has the certifi that Galaxy pins, and any other will do.
    uv pip install --quiet --python "$CACHE/$1" --override <(echo certifi) "$2"
    touch "$CACHE/$1/$2"
}

configure() {
    local version
    version=$(pathsieve --version | cut -d' ' -f2)
    rm -rf "$RUN"
    mkdir -p "$RUN/packages/pathsieve/$version"
    cd "$RUN"
    printf 'export PATH=%q:$PATH\n' "$(dirname "$(command -v pathsieve)")" > "packages/pathsieve/$version/env.sh"
    echo '<tool_sheds/>' > sheds.xml
    echo '<tables/>' > tables.xml  # the default tables fetch a list of genomes
    printf 'pathsieve_%s\n' analyse report run > allowlist.txt
    {
        echo '<toolbox><tool file="data_source/upload.xml"/><section id="pathsieve" name="pathsieve">'
        printf '<tool file="%s"/>\n' "$WRAPPERS"/pathsieve_*.xml
        echo '</section></toolbox>'
    } > tools.xml
    cat > galaxy.yml <<END
galaxy:
  data_dir: $RUN/data
  managed_config_dir: $RUN/data/config
  tool_config_file: tools.xml
  tool_sheds_config_file: sheds.xml
  tool_data_table_config_path: tables.xml
  sanitize_allowlist_file: $RUN/allowlist.txt
  bootstrap_admin_api_key: $ADMIN_KEY
  single_user: dev@example.org
  admin_users: dev@example.org
  conda_auto_init: false
  conda_auto_install: false
  involucro_auto_init: false
  enable_mulled_containers: false
  tool_training_recommendations: false
  dependency_resolvers: [{type: galaxy_packages, base_path: $RUN/packages}]
  job_config:
    runners: {local: {load: "galaxy.jobs.runners.local:LocalJobRunner", workers: 2}}
    execution: {default: local, environments: {local: {runner: local}}}
END
}

answers() { python3 -c "import urllib.request as u; u.urlopen('$URL/api/version', timeout=10)" 2> /dev/null; }

start() {
    if answers; then
        echo "A server already answers at $URL. Stop it, or set GALAXY_PORT." >&2
        exit 1
    fi
    install server galaxy==26.1.2
    ADMIN_KEY=$(python3 -c 'import secrets; print(secrets.token_hex())')
    configure
    # Galaxy's own jobs, such as uploads, run the `python` of its virtual environment.
    VIRTUAL_ENV=$CACHE/server PATH=$CACHE/server/bin:$PATH \
        galaxy-web -c "$RUN/galaxy.yml" -b "$ADDRESS" > galaxy.log 2>&1 &
    SERVER=$!
    trap 'kill $SERVER 2> /dev/null; wait $SERVER || true' EXIT
    until answers; do
        if ! kill -0 $SERVER 2> /dev/null || [ $SECONDS -gt 900 ]; then
            tail -n 30 galaxy.log >&2
            echo "Galaxy did not start. Its log is $RUN/galaxy.log." >&2
            exit 1
        fi
        sleep 2
    done
    USER_KEY=$("$CACHE/planemo/bin/python" -c "
from bioblend.galaxy import GalaxyInstance
users = GalaxyInstance('$URL', key='$ADMIN_KEY').users
print(users.create_user_apikey(users.create_local_user('dev', 'dev@example.org', '$ADMIN_KEY')['id']))")
}

planemo_test() {  # NAME PATH...
    "$CACHE/planemo/bin/planemo" test --engine external_galaxy --galaxy_url "$URL" --no_shed_install \
        --galaxy_admin_key "$ADMIN_KEY" --galaxy_user_key "$USER_KEY" \
        --test_output "$RUN/$1.html" --test_output_json "$RUN/$1.json" "${@:2}"
}

# planemo runs one test at a time, so the files are dealt to two of them.
side_by_side() {  # NAME PATH...
    local hands=("" "") name=$1 jobs=() status=0 turn=0
    shift
    for path; do
        hands[turn]+="$path"$'\n'
        turn=$((1 - turn))
    done
    for turn in 0 1; do
        mapfile -t paths < <(printf %s "${hands[turn]}")
        [ ${#paths[@]} -gt 0 ] || continue
        planemo_test "$name-$turn" "${paths[@]}" &
        jobs+=($!)
    done
    for job in "${jobs[@]}"; do wait "$job" || status=1; done
    return $status
}

click_through() { "$(dirname "$(command -v pathsieve)")/python" "$WRAPPERS/click_through.py" "$URL" "$RUN"; }

export LC_COLLATE=C
case ${1:-} in lint | usual | all | serve | tool) ;; *) echo "$USAGE" >&2; exit 2 ;; esac
install planemo planemo==0.75.47
case $1 in
    lint)
        # These two rules forbid listing datasets by their title, the only way to offer just the fitted models.
        "$CACHE/planemo/bin/planemo" lint --skip InputsDataOptionsFilterAttribFiltersType,InputsDataOptionsFiltersRef \
            --fail_level warn --report_level warn "$WRAPPERS"/pathsieve_*.xml
        "$CACHE/planemo/bin/planemo" workflow_lint --fail_level warn --report_level warn "$WRAPPERS"/workflows/*.gxwf.yml
        ;;
    usual)
        start
        planemo_test workflow "$WRAPPERS/workflows/validate.gxwf.yml" &
        click_through
        wait $!
        ;;
    all)
        start
        click_through
        side_by_side all "$WRAPPERS"/workflows/*.gxwf.yml "$WRAPPERS"/pathsieve_*.xml
        ;;
    tool)
        start
        paths=()
        for name in "${@:2}"; do
            [[ $name = *.gxwf.yml ]] && paths+=("$WRAPPERS/workflows/$name") || paths+=("$WRAPPERS/pathsieve_${name//-/_}.xml")
        done
        side_by_side tools "${paths[@]}"
        ;;
    serve)
        start
        echo "Galaxy is at $URL"
        wait $SERVER
        ;;
esac
