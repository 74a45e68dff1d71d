<customUI xmlns="http://schemas.microsoft.com/office/2009/07/customui">
  <ribbon>
    <tabs>
      <tab id="kmeansTab" label="K-means" keytip="K">
        <group id="kmeansRun" label="Cluster"/>
        <group id="kmeansMore" label="Other methods"/>
        <group id="kmeansAfter" label="Check and reuse"/>
        <group id="kmeansWatch" label="Watch">
          <button id="kmeansAnimate" label="Animate" size="large" imageMso="MacroPlay"
                  onAction="KMeansRibbon.OnButton" tag="KMeansButtons.AnimateSelection"
                  supertip="Watch the clusters form. On an Animation sheet, play it again, or run from the starting centres that you retyped."/>
          <button id="kmeansBack" label="Back" size="large" imageMso="MailMergeGoToPreviousRecord"
                  onAction="KMeansRibbon.OnButton" tag="KMeansPlayer.StepBack"
                  supertip="Show the iteration before."/>
          <button id="kmeansStep" label="Step" size="large" imageMso="MailMergeGoToNextRecord"
                  onAction="KMeansRibbon.OnButton" tag="KMeansPlayer.StepForward"
                  supertip="Show the next iteration."/>
          <button id="kmeansStop" label="Stop" size="large" imageMso="MacroRecorderStop"
                  onAction="KMeansRibbon.OnStop" supertip="Stop playing. Esc does the same."/>
          <dropDown id="kmeansSpeed" label="Speed" sizeString="Normal__"
                    onAction="KMeansRibbon.OnSpeed" getSelectedItemIndex="KMeansRibbon.GetSpeed">
            <item id="kmeansSlow" label="Slow"/>
            <item id="kmeansNormal" label="Normal"/>
            <item id="kmeansFast" label="Fast"/>
          </dropDown>
        </group>
        <group id="kmeansSetUp" label="Help">
          <button id="kmeansExplain" label="Explain" size="large" imageMso="Help"
                  onAction="KMeansRibbon.OnButton" tag="KMeansExplain.ExplainSelection"
                  supertip="Say what the selected KMEANS formula did, or why it failed."/>
          <button id="kmeansSelfTest" label="Self-test" imageMso="AcceptInvitation"
                  onAction="KMeansRibbon.OnButton" tag="KMeansSelfTest.RunSelfTest"
                  supertip="Check the formulas and buttons in a new workbook."/>
          <button id="kmeansRestart" label="Restart Python" imageMso="Refresh"
                  onAction="KMeansRibbon.OnButton" tag="KMeansHost.StopPython"
                  supertip="Stop Python and free its memory. The next formula or button starts it again."/>
        </group>
      </tab>
    </tabs>
  </ribbon>
</customUI>
